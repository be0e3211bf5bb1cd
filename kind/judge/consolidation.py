"""Asks a model what some messages add to memory, and to summarise an event."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, NamedTuple

from pydantic import ValidationError

from kind.judge.answers import BadAnswer
from kind.judge.carried import carried
from kind.judge.client import ModelClient
from kind.judge.prompts import prompt
from kind.judge.short_ids import ShortIds
from kind.mind.knowledge.batches import MESSAGE_CHARS
from kind.mind.knowledge.claims import Claims, LabelledFacts, Labels, Retelling
from kind.mind.knowledge.facts import Fact
from kind.mind.knowledge.graph import Node, NodeKind
from kind.mind.sources import Source
from kind.mind.text.words import clip
from kind.records import describe

_MAX_ITEMS = 30
_BACKGROUND_CHARS = 600
_LISTS = {NodeKind.PERSON: "people", NodeKind.EVENT: "events", NodeKind.VOLUME: "volumes"}


@dataclass(frozen=True)
class Batch:
    """All that the model is shown, and so all that it may refer to."""

    new: Sequence[Source]
    earlier: Sequence[Source] = ()
    facts: Sequence[Fact] = ()
    nodes: Sequence[Node] = ()


class Answer(NamedTuple):
    claims: Claims
    malformed: tuple[str, ...]


class ConsolidationModel:
    def __init__(self, client: ModelClient, zone: tzinfo) -> None:
        self._client, self._zone = client, zone
        self.name = client.endpoint.author

    def read(self, batch: Batch) -> Answer:
        known = {
            title: [
                {"id": node.id, "name": node.name}
                | ({"note": node.note} if node.note else {})
                | {"last_at": str(node.last_at.astimezone(self._zone).date())}
                for node in batch.nodes
                if node.kind is kind
            ]
            for kind, title in _LISTS.items()
        }
        ids = ShortIds(
            "src"
        )  # a fact's or a node's could be taken for a key that the model made up
        briefing = _briefing(
            ids,
            facts=[_fact(fact) for fact in batch.facts],
            **known,
            earlier=[self._said(source, _BACKGROUND_CHARS) for source in batch.earlier],
            new=[self._said(source, MESSAGE_CHARS) for source in batch.new],
        )
        return self._client.ask(
            prompt("consolidate"), briefing, Claims, lambda a: _salvage(ids.restore(a))
        )

    def label(self, facts: Sequence[Fact]) -> dict[str, Labels]:
        """Asks for the cues, importance and subject of each fact, by its id."""
        shown = {"facts": [{"id": fact.id, "text": fact.text} for fact in facts]}
        answer = self._client.ask_about(prompt("cues"), shown, LabelledFacts)
        return {each.id: each for each in answer.facts if each.cues}

    def summarise(
        self, name: str, so_far: str, messages: Sequence[Source], correcting: Collection[str]
    ) -> Retelling:
        said = [
            self._said(source, _BACKGROUND_CHARS)
            | ({"corrects": True} if source.id in correcting else {})
            for source in messages
        ]
        briefing = _briefing(ShortIds(), name=name, so_far=so_far, messages=said)
        return self._client.ask(prompt("summarise"), briefing, Retelling, Retelling.model_validate)

    def _said(self, source: Source, chars: int) -> dict[str, Any]:
        at = f"{source.at.astimezone(self._zone):%Y-%m-%d %H:%M %a}"
        said = {"id": source.id, **source.author, "at": at, "text": clip(source.text, chars)}
        return said | carried(source, _BACKGROUND_CHARS)


def _fact(fact: Fact) -> dict[str, Any]:
    shown = {"id": fact.id, **fact.non_null("text", "since", "until")}
    if fact.kind == "instruction":
        shown["kind"] = fact.kind
    return shown | {"under_review": True} if fact.needs_review else shown


def _briefing(ids: ShortIds, **parts: object) -> str:
    shown = ids.shorten({name: part for name, part in parts.items() if part})
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))


def _salvage(answer: dict[str, Any]) -> Answer:
    """Keeps every claim that is well formed, and says what was wrong with the others."""
    if not answer.keys() & Claims.model_fields.keys():
        raise BadAnswer("it had no `facts`")
    kept: dict[str, Any] = dict(Claims())
    malformed = []
    for section in kept:
        items = answer.get(section) or []
        items = items if isinstance(items, list) else [items]
        if len(items) > _MAX_ITEMS:
            malformed.append(f"{section}: only the first {_MAX_ITEMS} of {len(items)} were read")
        for item in items[:_MAX_ITEMS]:
            # Models write null for what they mean to leave out.
            given = item
            if isinstance(item, dict):
                given = {key: value for key, value in item.items() if value not in (None, "")}
            try:
                kept[section] += getattr(Claims.model_validate({section: [given]}), section)
            except ValidationError as error:
                malformed.append(describe(error).replace(f"{section}.0", section))
    return Answer(Claims(**kept), tuple(malformed))
