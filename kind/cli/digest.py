"""Summarises what Kin made of one message. It is shown when there is no model to reply."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from config.dimensions import DEFAULTS, Dimension
from config.language import Phrase
from kind.cli.terminal import Json, Localizer, one_line
from kind.errors import Busy
from kind.mind.text import words

Call = Callable[..., Any]

_EXCERPT = 80

_SAVED = Phrase("记住了：「{text}」", "Remembered: “{text}”")
_RELATED = Phrase("想起了：{quote}", "Brings to mind: {quote}")
_MOVED = Phrase("分数：{moves}", "Scores: {moves}")
_UNMOVED = Phrase("分数没有变化", "No score moved")
_PENDING = Phrase(
    "还没来得及细想，稍后可以看 `kin state`", "Not weighed yet; see `kin state` later"
)
_FOLLOW_UP = Phrase(
    "打算跟进：{topic}，{at} 之后问问你", "Will follow up: {topic}, some time after {at}"
)
_IN_MIND = Phrase("放在心上：{topic}", "Keeping in mind: {topic}")
_LET_GO = Phrase("放下了：{topic}", "No longer a concern: {topic}")
_WANTS = Phrase("想找机会说：{topic}", "Means to bring up: {topic}")


def digest(call: Call, source_id: str, loc: Localizer) -> Iterator[str]:
    # An import's backlog or a slow model must not hold up the conversation.
    for actor, timeout_s in (("evaluator", 10), ("indexer", 1)):
        with suppress(Busy):
            call("settle", actors=[actor], timeout_s=timeout_s)
    source = call("why", subject=source_id)
    yield loc(_SAVED, text=one_line(source["summary"], _EXCERPT))
    if any(step["entry_id"] == "danger" for step in source["steps"]):
        return  # Kin answers this one in words, and scores would be out of place

    def changed_entries(ledger: str) -> Iterator[Json]:
        # A step holds only the fields that changed, so the entry supplies the rest.
        steps = (step for step in source["steps"] if step["ledger"] == ledger)
        for entry_id, changed in {step["entry_id"]: step["changed"] for step in steps}.items():
            yield call("why", subject=entry_id)["entry"] | changed

    concerns = list(changed_entries("concern"))
    if related := _related(call, source, concerns):
        yield loc(_RELATED, quote=loc.quote(related, _EXCERPT))
    moves = [
        f"{label(curve['id'], loc)} {movement(curve)}"
        for curve in changed_entries("dimension")
        if round(curve["before"]) != round(curve["start"])
    ]
    if moves:
        yield loc(_MOVED, moves=loc(Phrase("，", ", ")).join(moves))
    else:
        yield loc(_PENDING if not source["steps"] and call("state")["pending"] else _UNMOVED)
    for concern in concerns:
        yield _intention(call, concern, loc)
    for desire in changed_entries("desire"):
        if desire["state"] == "wanted":
            yield loc(_WANTS, topic=one_line(desire["topic"]))


def label(dimension: str, loc: Localizer) -> str:
    return loc(DEFAULTS[Dimension(dimension)].label)


def movement(curve: Json) -> str:
    return f"{curve['before']:.0f} → {curve['start']:.0f}"


def _related(call: Call, source: Json, concerns: list[Json]) -> Json | None:
    """Returns the best earlier message sharing a topic word, preferring the same concern."""
    said, cited = source["summary"], {each for one in concerns for each in one["evidence_ids"]}
    topic_terms = words.topic_terms(said)
    earlier = [
        hit
        for hit in call("recall", query=said, limit=10)["hits"]
        if hit["source_id"] != source["id"]
        and hit["role"] == "owner"
        and topic_terms.intersection(words.terms(hit["text"]))
    ]
    return min(earlier, key=lambda hit: hit["source_id"] not in cited, default=None)


def _intention(call: Call, concern: Json, loc: Localizer) -> str:
    topic = one_line(concern["topic"])
    if concern["state"] in ("resolved", "archived"):
        return loc(_LET_GO, topic=topic)
    # The daemon says whether and when, since a due time alone knows nothing of pauses.
    for reason in call("why")["reasons"]:
        if reason["about"] == concern["id"] and reason["code"] == "follow_up_ahead":
            return loc(_FOLLOW_UP, topic=topic, at=loc.time(reason["until"]))
        if reason["about"] == concern["id"] and reason["code"] == "follow_up_held":
            return one_line(reason["text"])
    return loc(_IN_MIND, topic=topic)
