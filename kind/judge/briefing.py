"""Renders a situation for a model as one JSON object, in which all text is quoted data.

What changes least comes first, so that a provider's prefix cache reaches furthest.
"""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from config import language
from config.dimensions import Dimension
from config.settings import Settings
from kind.judge.interface import Situation
from kind.mind import context
from kind.mind.affect import expression
from kind.mind.affect.stances import StanceKind
from kind.mind.concerns import Concern
from kind.mind.contact.gate import blocks
from kind.mind.desires import Desire
from kind.mind.knowledge.profile import INSTRUCTIONS
from kind.mind.shares import Standing
from kind.mind.sources import Source
from kind.mind.text.words import clip

_SUBJECT_CHARS = 8_000
_BACKGROUND_CHARS = 600
_CONCERNS = 12
_DESIRES = 12
_TELLINGS = 2
_TRAITS = 12


def render(situation: Situation, subject_name: str, **extra: object) -> str:
    s, settings = situation, situation.settings
    subject_ids = {source.id for source in s.subject}
    earlier = [source for source in s.recent if source.id not in subject_ids]
    signals = s.mind.contact.signals
    strongest = sorted(s.mind.desires, key=lambda each: -each.strength)
    briefing = {
        "owner_language": language.NAMES[settings.language],
        "owner_instructions": s.profile.get(INSTRUCTIONS),
        "profile": {key: lines for key, lines in s.profile.items() if key != INSTRUCTIONS},
        "memory_files": s.memory_files,
        "habits": s.habits,
        "established_traits": [
            {"trait_id": each.id, "text": each.text, "evidence_ids": each.evidence_ids[-3:]}
            for each in s.mind.traits[-_TRAITS:]
        ],
        "moved_by_growth": [move for each in s.mind.grown for move in context.grew(each)],
        "earlier_conversation": s.manifest,
        "conversation": _sources(s, earlier, _BACKGROUND_CHARS),
        "memories": _sources(s, s.memories, _BACKGROUND_CHARS),
        "facts": [
            each.non_null("text", "state", "since", "until")
            | {"evidence_ids": each.evidence_ids[-3:]}
            for each in s.facts
        ],
        "your_understanding": [
            {"meaning": each.meaning, "basis": each.basis, "at": _time(s, each.at)}
            for each in s.understandings
        ],
        "concerns": [_concern(s, each) for each in s.mind.pressing_concerns(settings)[:_CONCERNS]],
        "desires": [desire(s, each) for each in strongest[:_DESIRES]],
        "findings": [finding(each, settings) for each in s.findings],
        "you_said_lately": s.said,
        "scores": {each: round(s.mind.score(each)) for each in Dimension},
        "hints": [hint.text for hint in s.hints],
        "your_stated_intent": _stance(s, "intent"),
        "your_stated_choice": _stance(s, "choice"),
        "do_not_express": sorted(expression.suspended(signals, settings)),
        "signals": {each.kind: _time(s, each.until) for each in signals},
        "rhythm": s.rhythm.phase,
        "unanswered_messages": s.mind.contact.unanswered,
        "now": f"{_time(s, s.now)} ({s.now.astimezone(settings.timezone):%A})",
        **extra,
        subject_name: _sources(s, s.subject, _SUBJECT_CHARS),
    }
    return json.dumps({k: v for k, v in briefing.items() if v}, ensure_ascii=False)


def gate(situation: Situation) -> dict[str, object]:
    held = blocks(situation.mind.contact, situation.settings)
    return {
        "open": not held,
        "held_by": [each.hold for each in held],
        "sayable_desires": [each.id for each in situation.mind.sayable(situation.settings)],
    }


def desire(s: Situation, each: Desire) -> dict[str, Any]:
    shown = ("kind", "state", "topic", "content", "strength", "completion", "wait_condition")
    return {
        "desire_id": each.id,
        **each.non_null(*shown, "exploration_id"),
        "expires_at": _time(s, each.expires_at),
        "evidence_ids": each.evidence_ids[-3:],
    }


def finding(each: Standing, settings: Settings) -> dict[str, Any]:
    found = each.finding
    return {
        "finding_id": found.id,
        **found.non_null("exploration_id", "source_id"),
        **each.non_null("question", "decision"),
        "text": found.text[:_BACKGROUND_CHARS],
        "verified": each.verified,
        "told": each.told,
        "tellings": [
            {"at": local(share.at, settings), **share.non_null("mode", "channel", "receipt")}
            for share in each.shares[-_TELLINGS:]
        ],
    }


def _concern(s: Situation, each: Concern) -> dict[str, Any]:
    return {
        "concern_id": each.id,
        **each.non_null("key", "kind", "state", "content", "basis"),
        "owner_request": each.owner_request and each.owner_request.model_dump(mode="json"),
        "intensity": round(each.intensity_at(s.now, s.settings.concerns)),
        "due_at": each.due_at and _time(s, each.due_at),
        "evidence_ids": each.evidence_ids[-3:],
    }


def _stance(s: Situation, kind: StanceKind) -> dict[str, Any] | None:
    stance = s.mind.stance(kind)
    if stance is None:
        return None
    shown = {"text": stance.text, "until": _time(s, stance.expires_at)}
    return shown | {"rests_on": [each.id for each in stance.rests_on]} if stance.rests_on else shown


def _sources(s: Situation, sources: Iterable[Source], chars: int) -> list[dict[str, Any]]:
    return [quoted(source, s.settings, chars) for source in sources]


def quoted(source: Source, settings: Settings, chars: int = _BACKGROUND_CHARS) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": source.id, **source.author}
    entry["at"] = local(source.at, settings)
    if (recorded := local(source.recorded_at, settings)) != entry["at"]:
        entry["recorded_at"] = recorded
    entry["text"] = clip(source.text, chars)
    if len(source.text) > chars:
        entry["characters_left_out"] = len(source.text) - chars
    return entry


def local(at: datetime, settings: Settings) -> str:
    return at.astimezone(settings.timezone).isoformat(timespec="minutes")


def _time(s: Situation, at: datetime) -> str:
    return local(at, s.settings)
