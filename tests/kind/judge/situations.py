"""Builds what a judge is shown, with no store behind it."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from config.dimensions import Dimension
from config.persona import Persona
from config.settings import Settings
from kind.judge.interface import Situation
from kind.judge.rules import RulesJudge
from kind.mind import concerns, desires
from kind.mind.affect import rhythm
from kind.mind.affect.scores import at_rest
from kind.mind.contact.gate import ContactState
from kind.mind.proposal import Trigger
from kind.mind.sources import Role, Source, source_id
from kind.mind.state import Mind

SETTINGS = Settings()
NOW = datetime(2026, 3, 4, 10, tzinfo=ZoneInfo("Asia/Singapore"))  # a Wednesday


def at(clock):
    """A local time in the year of NOW, written as "03-05 17:00"."""
    return datetime.fromisoformat(f"2026-{clock}+08:00")


def source(text, when=NOW, role=Role.OWNER):
    name = f"{when} {text[:100]}"
    return Source(
        id=source_id(name), message_id=name, role=role, text=text, at=when, recorded_at=when
    )


def situation(*subject, now=NOW, settings=SETTINGS, scores=(), held=(), wanted=(), **gate):
    curves = {each: at_rest(each, settings.affect, now) for each in Dimension}
    curves |= {each: curves[each].replace(start=value) for each, value in dict(scores).items()}
    mind = Mind(
        revision=0,
        curves=curves,
        concerns=tuple(held),
        desires=tuple(wanted),
        contact=ContactState(now=now, silent_since=now, **gate),
    )
    return Situation(
        settings=settings,
        persona=Persona(),
        mind=mind,
        hints=[],
        rhythm=rhythm.read([], None, settings, now),
        subject=list(subject),
        recent=[],
        memories=[],
        understandings=[],
        said=[],
    )


def appraise(text, now=NOW, **state):
    shown = situation(source(text, now), now=now, **state)
    return RulesJudge().appraise(shown, Trigger.EXPERIENCE).proposal


def concern_from(text, now=NOW):
    (move,) = appraise(text, now).concerns
    return concerns.create(f"con_{move.key}", move, now).replace(evidence_ids=move.evidence_ids)


def fallen_due(text):
    """The concern that a text opens, its follow-up, and a time just after it fell due."""
    concern = concern_from(text).replace(fell_due=True)
    now = concern.due_at + timedelta(minutes=1)
    return concern, desires.follow_up(f"des_{concern.key}", concern, SETTINGS, now), now
