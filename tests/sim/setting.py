"""The settings of one simulated life, drawn from its seed."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

# Nothing listens at these names: the run answers for them, on the calling thread.
MODEL, WEBHOOK, TELEGRAM = "model.invalid", "webhook.invalid", "telegram.invalid"
ENVIRON = {"TELEGRAM_BOT_TOKEN": "1:simulated"}

ZONES = ("Asia/Shanghai", "America/New_York", "Europe/Berlin", "Australia/Lord_Howe")
QUIET_HOURS = ("00:00-09:00", "22:30-07:00", "02:30-11:00", "13:00-15:00")
LOCK_IDLE_HOURS, LOCK_ABANDONED_HOURS = 6, 24
TIGHT, AMPLE = 30_000, 1_500_000


@dataclass(frozen=True)
class Setting:
    model: bool  # or the rules judge
    language: str
    zone: str
    quiet_hours: str
    daily_tokens: int
    channel: str
    reconciles: bool  # whether a webhook can say what became of a bubble
    falls_back: bool  # to the terminal
    paced: bool  # with typing pauses, which Kin leaves out on a clock that it knows is simulated
    fault_rate: float
    start: datetime

    @classmethod
    def of(cls, seed):
        """What matters most goes in turn, so that a few seeds in a row cover it."""
        random = Random(f"{seed}:setting")
        return cls(
            model=seed % 3 != 0,
            language=random.choice(("zh", "zh", "en")),
            zone=random.choice(ZONES),
            quiet_hours=random.choice(QUIET_HOURS),
            daily_tokens=TIGHT if seed % 3 == 2 else AMPLE,
            channel="telegram" if seed % 4 == 0 else "webhook",
            reconciles=seed % 4 != 3,
            falls_back=random.random() < 0.3,
            paced=random.random() < 0.5,
            fault_rate=random.choice((0.5, 1, 2)),
            start=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=random.randrange(365 * 24)),
        )

    @property
    def lock_lasts(self):
        return timedelta(hours=LOCK_ABANDONED_HOURS if self.model else LOCK_IDLE_HOURS)

    @property
    def toml(self):
        model = f'[model]\nbase_url = "http://{MODEL}/v1"\nname = "simulated"' if self.model else ""
        return f"""\
language = "{self.language}"
timezone = "{self.zone}"
[contact]
channel = {[self.channel, "local"] if self.falls_back else [self.channel]}
quiet_hours = "{self.quiet_hours}"
[channels.{self.channel}]
{f'url = "http://{WEBHOOK}"' if self.channel == "webhook" else f'base_url = "http://{TELEGRAM}"'}
{"" if self.channel == "webhook" else "typing = false  # its thread would not follow the seed"}
[appraisal]
daily_tokens = {self.daily_tokens}
[work]
idle_hours = {LOCK_IDLE_HOURS}
abandoned_hours = {LOCK_ABANDONED_HOURS}
review_minutes = 120
[reach]
searxng = "http://search.invalid"
{model}
"""
