"""Reads danger, gravity, busyness and sleep from one message of the owner's."""

from datetime import UTC, datetime, time, timedelta

from config.settings import Settings
from kind.judge.rules import tables
from kind.judge.rules.matching import Hit, Passage
from kind.judge.rules.tables import SignalCue
from kind.mind.affect.signals import AWAY, SignalKind, SignalMove
from kind.mind.sources import Role, Source
from kind.mind.times import reading

_MORNING = time(8)
_LONGEST_NIGHT = timedelta(hours=14)
_NAP = timedelta(hours=2)


def read_signals(source: Source, settings: Settings) -> list[SignalMove]:
    """Returns at most one move of each kind. Where cues disagree, the last one wins."""
    if source.role is not Role.OWNER:
        return []
    passage = Passage(source.text)
    if not tables.any_signal().search(passage.text):  # fast path for most messages
        return []
    local = source.at.astimezone(settings.timezone)
    found = [
        (hit, cue)
        for cue in tables.signals().values()
        if cue.kind in AWAY
        for hit in passage.hits(cue)
        if happening(hit, local)
    ]
    found += filter(None, (_grave(passage, SignalKind.DANGER), _grave(passage, SignalKind.SERIOUS)))
    latest = {cue.kind: (hit, cue) for hit, cue in sorted(found, key=lambda each: each[0].end)}
    return [
        SignalMove(
            kind=kind,
            minutes=_minutes_to_morning(local) if cue.until_morning else cue.minutes,
            evidence_ids=(source.id,),
            reason=tables.say("cue", settings.language, word=hit.word[:80]),
        )
        for kind, (hit, cue) in latest.items()
        # A "good night" beside words of danger must not hold back the check-in.
        if not (kind in AWAY and cue.minutes and SignalKind.DANGER in latest)
    ]


def danger(passage: Passage) -> Hit | None:
    found = _grave(passage, SignalKind.DANGER)
    return found[0] if found else None


def serious(passage: Passage) -> bool:
    return _grave(passage, SignalKind.SERIOUS) is not None


def happening(hit: Hit, local: datetime) -> bool:
    """Whether the owner says this of themselves, now."""
    words = tables.grammar()
    when = reading.when(hit.before if words.until.occurs(hit.after) else hit.clause, local)
    another_time = when and (when.day != local.date() or when.exact)
    return hit.current and hit.of_owner and not (another_time or words.habit.occurs(hit.clause))


def _grave(passage: Passage, kind: SignalKind) -> tuple[Hit, SignalCue] | None:
    """Finds a grave cue. Only a denial cancels one; a question or an "if" does not."""
    cues = (cue for cue in tables.signals().values() if cue.kind is kind)
    found = ((hit, cue) for cue in cues for hit in passage.hits(cue, limit=None))
    return next((each for each in found if not each[0].denied), None)


def _minutes_to_morning(local: datetime) -> int:
    day = local.date() + timedelta(days=local.time() >= _MORNING)
    night = datetime.combine(day, _MORNING, local.tzinfo) - local.astimezone(UTC)
    sleep = _NAP if night > _LONGEST_NIGHT else max(night, _NAP)
    return round(sleep / timedelta(minutes=1))
