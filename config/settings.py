"""The schema of kin.toml. Every key has a default, so an empty home works.

A table that needs types or rules of its own has its own module.
"""

from datetime import time
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from config.agents import Agents
from config.backup import Backup
from config.bond import Bond
from config.channels import ChannelName, Channels
from config.dimensions import DEFAULTS, Dimension
from config.embedding import Embedding
from config.explore import Explore
from config.figure import Figure
from config.language import Language
from config.media import Media, Transcription
from config.memory import Memory
from config.mistakes import Mistake
from config.models import Models
from config.reach import Reach
from config.speech import Speech
from config.values import (
    ONE_OR_MORE,
    Address,
    Hours,
    Listen,
    QuietHours,
    Score,
    Section,
    Span,
    Zone,
)

Budget = Annotated[int, Field(ge=200)]


class Contact(Section):
    channel: Annotated[tuple[ChannelName, ...], ONE_OR_MORE, Field(min_length=1)] = ("local",)
    quiet_hours: QuietHours = Hours(time(0), time(9))
    daily_limit: NonNegativeInt | None = None
    while_unanswered: bool = True
    spacing_minutes: Span = 90
    hint_after_unanswered: PositiveInt = 5
    hint_wait_hours: Span = 24
    rest_after_days: Span = 14


class Affect(Section):
    baselines: dict[Dimension, Score] = Field(default_factory=dict)
    half_life_hours: dict[Dimension, Span] = Field(default_factory=dict)
    flirting: bool = False

    def baseline(self, dimension: Dimension) -> float:
        return self.baselines.get(dimension, DEFAULTS[dimension].baseline)

    def half_life(self, dimension: Dimension) -> float:
        return self.half_life_hours.get(dimension, DEFAULTS[dimension].half_life_hours)


class Appraisal(Section):
    threshold: Score = 75
    burst_gap_seconds: Span = 30
    burst_limit_seconds: Span = 120
    sitting_gap_minutes: Span = 10
    sitting_limit_minutes: Span = 45
    look_min_minutes: Span = 20
    look_max_minutes: Span = 120
    daily_tokens: PositiveInt = 1_500_000


class Concerns(Section):
    hold_hours: Span = 12
    half_life_hours: Span = 48
    follow_up_hours: Span = 22


class Rhythm(Section):
    days: Span = 14
    gap_minutes: Span = 30
    min_days: PositiveInt = 3
    min_windows: PositiveInt = 5


class ContextBudgets(Section):
    chat: Budget = 800
    new_window: Budget = 2_000
    proactive: Budget = 2_500
    work: Budget = 4_000
    profile: Budget = 2_000


class Recall(Section):
    deep: bool = True


class Consolidation(Section):
    events: bool = True
    volumes: bool = True
    sitting_gap_minutes: Span = 30
    # The part of the daily token budget that imported history may use.
    history_share: Annotated[float, Field(gt=0, le=1)] = 0.5


class Conversation(Section):
    silence: bool = False
    merge_bursts: bool = False
    voice_replies: bool = False
    burst_gap_seconds: Span = 6
    burst_limit_seconds: Span = 60
    overdue_minutes: Span = 5
    tool_rounds: Annotated[int, Field(ge=0, le=10)] = 4
    tool_seconds: Annotated[Span, Field(le=300)] = 90


class Continuity(Section):
    window_tokens: Annotated[int, Field(ge=1_000, le=100_000)] = 8_000
    compact_at_percent: Annotated[int, Field(ge=40, le=95)] = 65

    def is_full(self, used_tokens: int, window_tokens: int) -> bool:
        return 100 * used_tokens >= self.compact_at_percent * window_tokens


class Work(Section):
    review_minutes: Span = 20
    # With rules, a lock ends after this long with no activity. So does a step that is running.
    idle_hours: Span = 2
    # The same for a lock that a model keeps, or cannot review.
    abandoned_hours: Span = 72


class Host(Section):
    unclaimed_minutes: Span = 15


class Plans(Section):
    look: bool = True  # whether a model looks, once a day at most, for something worth planning
    look_after_messages: PositiveInt = 6
    max_active: PositiveInt = 10
    # How long a step whose window has no end stays open, from its first review.
    open_days: Span = 14


class Safety(Section):
    help: str | None = None


class Scope(Section):
    """What MCP clients call this home."""

    project: str = "personal"
    persona: str = "Kin"
    collection: str = "default"
    world: str = "real"


class Web(Section):
    listen: Listen = Address("127.0.0.1", 9730)
    hosts: tuple[Annotated[str, Field(pattern=r"^[\w.-]+$")], ...] = ()


class Settings(Section):
    language: Language = "zh"
    timezone: Zone = ZoneInfo("Asia/Singapore")
    contact: Contact = Contact()
    model: Models = Models()
    embedding: Embedding | None = None
    media: Media = Media()
    transcription: Transcription = Transcription()
    speech: Speech | None = None
    recall: Recall = Recall()
    consolidation: Consolidation = Consolidation()
    memory: Memory = Memory()
    affect: Affect = Affect()
    appraisal: Appraisal = Appraisal()
    concerns: Concerns = Concerns()
    rhythm: Rhythm = Rhythm()
    context: ContextBudgets = ContextBudgets()
    conversation: Conversation = Conversation()
    continuity: Continuity = Continuity()
    work: Work = Work()
    host: Host = Host()
    explore: Explore = Explore()
    reach: Reach = Reach()
    agents: Agents = Agents()
    plans: Plans = Plans()
    bond: Bond = Bond()
    figure: Figure = Figure()
    backup: Backup = Backup()
    safety: Safety = Safety()
    scope: Scope = Scope()
    web: Web = Web()
    channels: Channels = Channels()

    @model_validator(mode="after")
    def _check_channels_configured(self) -> Self:
        for name in self.contact.channel:
            if not self.channels.is_set_up(name):
                key = "channels.webhook.url" if name == "webhook" else f"[channels.{name}]"
                raise Mistake(
                    f'contact.channel names "{name}", but {key} is not set',
                    zh=f'contact.channel 里有 "{name}"，但还没有设置 {key}；请补上，或者去掉它',
                )
        return self

    @model_validator(mode="after")
    def _check_speech_configured(self) -> Self:
        if self.conversation.voice_replies and not self.speech:
            raise Mistake(
                "conversation.voice_replies is on, but [speech] is not set",
                zh="conversation.voice_replies 开着，但还没有设置 [speech]；请补上，或者关掉它",
            )
        return self
