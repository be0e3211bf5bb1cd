"""Asks a model what the day shows about Kin, and which trait the owner has denied."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel

from config import language
from config.dimensions import Dimension
from config.settings import Affect, Settings
from kind.judge.answers import BadAnswer
from kind.judge.briefing import local
from kind.judge.client import ModelClient
from kind.judge.prompts import prompt
from kind.mind.growth.complaints import is_complaint
from kind.mind.growth.records import Change, Outcome, Prediction, Trait
from kind.mind.sources import Source
from kind.mind.text.words import clip

MAX_ITEMS = 10
_CHARS = 600
_OUTCOMES = 4  # of one prediction


class Ideas(BaseModel):
    """Each is checked by itself later, so that a bad one does not cost the rest."""

    corrections: Any = None
    outcomes: Any = None
    hypotheses: Any = None
    predictions: Any = None
    changes: Any = None


class Disowned(BaseModel):
    trait_id: str | None


class TraitRecord(NamedTuple):
    """A trait or hypothesis, with what the model needs to test it."""

    trait: Trait
    evidence: Sequence[Source]
    tests: Sequence[tuple[Prediction, Sequence[Outcome]]]
    changes: Sequence[Change]


def review(
    client: ModelClient,
    new: Sequence[Source],
    records: Sequence[TraitRecord],
    revoked: Sequence[str],
    affect: Affect,
    settings: Settings,
    now: datetime,
) -> Ideas:
    briefing = {
        "owner_language": language.NAMES[settings.language],
        "dimensions": {
            each: {"baseline": affect.baseline(each), "half_life_hours": affect.half_life(each)}
            for each in Dimension
        },
        "revoked": revoked,
        "traits": [_trait_record(each, settings) for each in records],
        "now": local(now, settings),
        "new": _sources(new, settings),
    }
    return client.ask_about(prompt("audit"), briefing, Ideas)


def find_denied_trait(
    client: ModelClient,
    said: Source,
    traits: Sequence[Trait],
    before: Sequence[Source],
    settings: Settings,
) -> Trait | None:
    known = {trait.id: trait for trait in traits}

    def parse(answer: object) -> Trait | None:
        chosen = Disowned.model_validate(answer).trait_id
        if chosen and chosen not in known:
            raise BadAnswer("trait_id must be one of those in `traits`, or null")
        return known.get(chosen or "")

    briefing = {
        "traits": [_trait(each, settings) for each in traits],
        "conversation": _sources(before, settings),
        "message": _sources([said], settings)[0],
    }
    return client.ask(prompt("disown"), json.dumps(briefing, ensure_ascii=False), Disowned, parse)


def _trait(trait: Trait, settings: Settings) -> dict[str, Any]:
    since = local(trait.established_at or trait.created_at, settings)
    return {"trait_id": trait.id, "text": trait.text, "state": trait.state, "since": since}


def _trait_record(record: TraitRecord, settings: Settings) -> dict[str, Any]:
    predictions = [
        {
            "prediction_id": prediction.id,
            "text": prediction.text,
            "registered_at": local(prediction.registered_at, settings),
            "outcomes": [
                o.non_null("confirmed", "evidence_ids") for o in outcomes if not o.needs_review
            ][-_OUTCOMES:],
        }
        for prediction, outcomes in record.tests
    ]
    shown = ("dimension", "parameter", "step", "state", "lacks", "evidence_ids")
    return _trait(record.trait, settings) | {
        "evidence": _sources(record.evidence, settings),
        "predictions": predictions,
        "changes": [change.non_null(*shown) for change in record.changes],
    }


def _sources(sources: Sequence[Source], settings: Settings) -> list[dict[str, Any]]:
    return [
        {"id": s.id, **s.author, "at": local(s.at, settings), "text": clip(s.text, _CHARS)}
        | ({"complaint": True} if is_complaint(s) else {})
        for s in sources
    ]
