"""Answers Kin's requests to a model from the scenes played so far. Kin checks them as any other."""

import re
from collections import defaultdict
from typing import Any

from kind.cli.terminal import Json

# What is answered about the `new` messages when their scenes add nothing.
_NOTHING_NEW: dict[str, Json] = {
    "appraise": {},
    "audit": {"hypotheses": []},
    "consolidate": {"facts": []},
    "plan": {"plans": []},
}


_NODES = ("people", "events")
_REFERENCE = re.compile(r"@([\w.]+)")
_FRESH = (None, "experience")  # a later look at the same message adds nothing


class Script:
    def __init__(self, story: Json) -> None:
        self._story = story
        self.played: list[Json] = []

    def answer(self, task: str, briefing: Json) -> Json | None:
        """Returns the answer to the prompt with this title, or None if the story has none."""
        if task == "reply":
            return self._reply(briefing)
        if task not in _NOTHING_NEW:
            latest = (each[task] for each in reversed(self.played) if task in each)
            found: Json | None = _filled(next(latest, self._story["usual"].get(task)), briefing)
            return found
        answer = _NOTHING_NEW[task] | self._about_new(task, briefing)
        if task == "appraise":
            answer["decision"] = self._decision(briefing)
            if "understanding" in answer:  # an appraisal has only one
                answer["understanding"] = answer["understanding"][-1]
        return _with_known_nodes(answer, briefing) if task == "consolidate" else answer

    def _scene(self, message: Json) -> Json:
        return next((each for each in self.played if each.get("say") == message["text"]), {})

    def _reply(self, briefing: Json) -> Json:
        reply: Json = self._scene(briefing["answer"][-1]).get("reply") or self._story["off_script"]
        return {"impression": {}} | reply

    def _about_new(self, task: str, briefing: Json) -> Json:
        """Joins what the scene of each new message has for this task, citing that message."""
        sections = defaultdict(list)
        for message in briefing.get("new", ()) if briefing.get("occasion") in _FRESH else ():
            for section, items in self._scene(message).get(task, {}).items():
                for item in _filled(items, briefing):
                    cited = [*item.get("evidence_ids", ()), message["id"]]
                    quoted = {"quote": message["text"]} if section == "facts" else {}
                    sections[section].append(item | quoted | {"evidence_ids": cited})
        return sections

    def _decision(self, briefing: Json) -> Json:
        """Acts on whatever Kin wants, as soon as its rules allow."""
        gate, decisions = briefing["gate"], self._story["decisions"]
        for desire in briefing.get("desires", ()):
            chosen = {"desire_id": desire["desire_id"]}
            if gate["open"] and desire["desire_id"] in gate["sayable_desires"]:
                return {"action": "speak", "reason": decisions["speak"], **chosen}
            if (desire["kind"], desire["state"]) == ("explore", "wanted"):
                return {"action": "explore", "reason": decisions["explore"], **chosen}
        return {"action": "wait", "reason": decisions["wait"]}


def _filled(value: Any, briefing: Json) -> Any:
    """Replaces each "@a.0.b" with briefing["a"][0]["b"]: ids are not known when a story is told."""
    if isinstance(value, dict):
        return {key: _filled(each, briefing) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, briefing) for each in value]
    if isinstance(value, str):
        return _REFERENCE.sub(lambda found: _part(found[1], briefing), value)
    return value


def _part(path: str, briefing: Any) -> str:
    for step in path.split("."):
        briefing = briefing[int(step) if step.isdigit() else step]
    return str(briefing)


def _with_known_nodes(claims: Json, briefing: Json) -> Json:
    """The story names people and events. Those that Kin knows get their ids, or they'd double."""
    known = {each["name"]: each["id"] for kind in _NODES for each in briefing.get(kind, ())}
    for node in (each for kind in _NODES for each in claims.get(kind, ())):
        node["id"] = known.get(node["name"], node["name"])
    for edge in claims.get("edges", ()):
        edge |= {end: known.get(edge[end], edge[end]) for end in ("from_id", "to_id")}
    return claims
