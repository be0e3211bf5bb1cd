"""Renders a situation for a model as one JSON object, in which all text is quoted data.

What changes least comes first, so that a provider's prefix cache reaches furthest.
"""

import json
from collections.abc import Sequence, Set
from datetime import datetime, timedelta
from typing import Any

from config import language
from config.dimensions import Dimension
from config.settings import Settings
from kind.judge import carried
from kind.judge.interface import Situation
from kind.judge.short_ids import ShortIds
from kind.mind import context, lore
from kind.mind.affect import expression
from kind.mind.affect.stances import StanceKind
from kind.mind.concerns import Concern
from kind.mind.contact.gate import blocks
from kind.mind.desires import Desire
from kind.mind.history import OWNER
from kind.mind.knowledge.profile import INSTRUCTIONS
from kind.mind.proposal import Understanding
from kind.mind.shares import Standing
from kind.mind.sources import Source
from kind.mind.text.transcript import Line
from kind.mind.text.words import clip
from kind.records import Basis

_SUBJECT_CHARS = 8_000
_BACKGROUND_CHARS = 600
_CONCERNS, _CONCERNS_IN_SPEECH = 12, 4
_DESIRES, _DESIRES_IN_SPEECH = 12, 3
_UNDERSTANDINGS_IN_SPEECH = 2
_SPOKEN_OF = ("content", "basis", "due_at", "yearly", "owner_request")
_TELLINGS = 2
_TRAITS = 12
_MOMENTS = timedelta(minutes=10)
_LASTING = ("summaries", "exchanges")  # the parts of a manifest that only a compaction changes


def render(
    situation: Situation,
    subject_name: str,
    ids: ShortIds | None = None,
    *,
    speaking: bool = False,
    chat: Sequence[Line] = (),
    **extra: object,
) -> str:
    """A judge that is `speaking` changes no concern or desire, so it is shown less of them.

    `chat` is the conversation as a chat app has sent it, if one has.

    Only such a judge is shown stories, which must not colour an appraisal.
    """
    s, settings = situation, situation.settings
    subject_ids = {source.id for source in s.subject}
    signals, manifest = s.mind.contact.signals, s.manifest or {}
    baselines = {each: round(settings.affect.baseline(each)) for each in Dimension}
    scores = {each: round(s.mind.score(each)) for each in Dimension}
    briefing = {
        "owner_language": language.NAMES[settings.language],
        "baselines": baselines,
        "abilities": s.abilities,
        "memory_files": s.memory_files,
        "habits": s.habits,
        "established_traits": [
            {"trait_id": each.id, "text": each.text, "evidence_ids": each.evidence_ids[-3:]}
            for each in s.mind.traits[-_TRAITS:]
        ],
        "moved_by_growth": [move for each in s.mind.grown for move in context.grew(each)],
        "owner_instructions": s.profile.get(INSTRUCTIONS),
        "profile": {key: lines for key, lines in s.profile.items() if key != INSTRUCTIONS},
        "earlier_conversation": {key: each for key, each in manifest.items() if key in _LASTING},
        "conversation": _conversation(s.recent, subject_ids, settings),
        # From here on it changes with each turn, and is paid for in full.
        "lore_of_your_persona": _lore(s, chat) if speaking else None,
        "new_in_profile": s.new_in_profile,
        "open_matters": {key: each for key, each in manifest.items() if key not in _LASTING},
        "memories": [quoted(m, settings) for m in s.memories if speaking or not m.is_fiction],
        "facts": [
            each.non_null("text", "state", "since", "until")
            | {"evidence_ids": each.evidence_ids[-3:]}
            for each in s.facts
        ],
        **(_mind_in_speech(s) if speaking else _mind(s)),
        "reminders": [
            {"id": each.id, "text": each.text, "next": _time(s, each.due_at)}
            for each in s.reminders
        ],
        "findings": [finding(each, settings) for each in s.findings],
        "you_said_lately": s.said,
        "lately_refused": s.refused,
        "scores": {each: score for each, score in scores.items() if score != baselines[each]},
        "your_stated_intent": _stance(s, "intent"),
        "your_stated_choice": _stance(s, "choice"),
        "do_not_express": sorted(expression.suspended(signals, settings)),
        "signals": {each.kind: _time(s, each.until) for each in signals},
        "rhythm": s.rhythm.phase,
        "unanswered_messages": s.mind.contact.unanswered,
        "now": f"{_time(s, s.now)} ({s.now.astimezone(settings.timezone):%A})",
        "about_attachments": carried.guide(s.subject),
        **extra,
        subject_name: [quoted(each, settings, _SUBJECT_CHARS) for each in s.subject],
    }
    shown = (ids or ShortIds()).shorten({key: value for key, value in briefing.items() if value})
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))


def _lore(s: Situation, chat: Sequence[Line]) -> list[str]:
    if chat:
        return lore.for_chat(s.persona, chat)
    subject_ids = {each.id for each in s.subject}
    before = [each for each in s.recent if each.id not in subject_ids]
    return lore.for_turn(s.persona, before, [each.text for each in s.subject])


def _mind(s: Situation) -> dict[str, object]:
    return {
        "your_understanding": [
            {"meaning": each.meaning, "basis": each.basis, "at": _time(s, each.at)}
            for each in s.understandings
        ],
        "concerns": [_concern(s, e) for e in s.mind.pressing_concerns(s.settings)[:_CONCERNS]],
        "desires": [desire(s, each) for each in _leading_desires(s)],
    }


def _mind_in_speech(s: Situation) -> dict[str, object]:
    concerns = s.mind.pressing_concerns(s.settings)[:_CONCERNS_IN_SPEECH]
    return {
        "your_understanding": [
            {"meaning": each.meaning, "basis": each.basis}
            for each in s.understandings[-_UNDERSTANDINGS_IN_SPEECH:]
            if not _only_restates(each, s)
        ],
        "concerns": [
            {key: value for key, value in _concern(s, each).items() if key in _SPOKEN_OF}
            for each in concerns
        ],
        "desires": [
            each.non_null("kind", "state", "content")
            for each in _leading_desires(s)[:_DESIRES_IN_SPEECH]
        ],
        "hints": [
            {"hint": each.text} | ({"because": each.cause} if each.cause else {})
            for each in s.hints
        ],
    }


def _only_restates(understanding: Understanding, s: Situation) -> bool:
    """Whether it is a judge's summary of words that are still in the conversation."""
    in_view = {each.id for each in s.recent}.issuperset(understanding.evidence_ids)
    return in_view and understanding.basis is Basis.EXPLICIT and understanding.judge != OWNER


def _leading_desires(s: Situation) -> list[Desire]:
    """Returns those that could be said now, and then the strongest."""
    strongest = sorted(s.mind.desires, key=lambda each: -each.strength)
    ordered = {each.id: each for each in (*s.mind.sayable(s.settings), *strongest)}
    return list(ordered.values())[:_DESIRES]


def _conversation(
    sources: Sequence[Source], subject_ids: Set[str], settings: Settings
) -> list[dict[str, Any]]:
    """Leaves out the time of a message that came moments after the last one that has it.

    The subject's text is shown elsewhere, so here it only keeps its place among the rest.
    """
    entries = []
    timed: datetime | None = None
    last = max((n for n, each in enumerate(sources) if each.id not in subject_ids), default=-1)
    for source in sources[: last + 1]:
        entry = quoted(source, settings)
        if source.id in subject_ids:
            entry = {key: entry[key] for key in ("id", "from", "at")}
        same_day = timed and entry["at"][:10] == local(timed, settings)[:10]
        if timed and same_day and abs(source.at - timed) < _MOMENTS and "recorded_at" not in entry:
            del entry["at"]
        else:
            timed = source.at
        entries.append(entry)
    return entries


def gate(situation: Situation) -> dict[str, object]:
    contact = situation.mind.contact
    held = [each.hold for each in blocks(contact, situation.settings)]
    sayable = [each.id for each in situation.mind.sayable(situation.settings)][:_DESIRES]
    return {
        "open": not held,
        "held_by": held,
        **({"only_for": "a check-in, until the owner's task is done"} if contact.locked else {}),
        "sayable_desires": sayable,
    }


def desire(s: Situation, each: Desire) -> dict[str, Any]:
    shown = ("kind", "state", "topic", "content", "strength", "completion", "wait_condition")
    return {
        "desire_id": each.id,
        **each.non_null(*shown, "exploration_id"),
        **({"not_before": _time(s, each.retry_at)} if each.retry_at else {}),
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
    shown = {
        "concern_id": each.id,
        **each.non_null("kind", "state", "content", "basis", "yearly"),
        "owner_request": each.owner_request and each.owner_request.model_dump(mode="json"),
        "intensity": round(each.intensity_at(s.now, s.settings.concerns)),
        "due_at": each.due_at and _time(s, each.due_at),
        "evidence_ids": each.evidence_ids[-3:],
    }
    return {key: value for key, value in shown.items() if value is not None}


def _stance(s: Situation, kind: StanceKind) -> dict[str, Any] | None:
    stance = s.mind.stance(kind)
    if stance is None:
        return None
    shown = {"text": stance.text, "until": _time(s, stance.expires_at)}
    return shown | {"rests_on": [each.id for each in stance.rests_on]} if stance.rests_on else shown


def quoted(source: Source, settings: Settings, chars: int = _BACKGROUND_CHARS) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": source.id, **source.author}
    entry["at"] = local(source.at, settings)
    recorded = local(source.recorded_at, settings)
    if recorded != entry["at"] and not source.historical:  # the day of an import says nothing
        entry["recorded_at"] = recorded
    entry["text"] = clip(source.text, chars)
    if len(source.text) > chars:
        entry["characters_left_out"] = len(source.text) - chars
    return entry | carried.carried(source, chars)


def local(at: datetime, settings: Settings) -> str:
    return at.astimezone(settings.timezone).isoformat(timespec="minutes")


def _time(s: Situation, at: datetime) -> str:
    return local(at, s.settings)
