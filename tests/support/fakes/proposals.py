"""Answers for the fake model, written as a model would write them."""

from tests.support.fakes.model import WAIT


def cited(*source_ids):
    return {"reason": "they said so", "evidence_ids": list(source_ids)}


def score(dimension, value, *source_ids):
    return {"dimension": dimension, "value": value, **cited(*source_ids)}


def concern(*source_ids, **fields):
    about = {"key": "exam", "kind": "care", "topic": "exam", "content": "An exam is coming"}
    weight = {"intensity": 70, "basis": "explicit", "confidence": 0.9}
    return {"action": "create", **about, **weight, **cited(*source_ids), **fields}


def moves(**values):
    """An answer that sets scores on the evidence of whatever is new."""

    def answer(briefing):
        new = [source["id"] for source in briefing["new"]]
        return WAIT | {"scores": [score(key, value, *new) for key, value in values.items()]}

    return answer
