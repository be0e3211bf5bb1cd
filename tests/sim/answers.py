"""What a sound model would answer to each task, from nothing but what its prompt shows."""

import re
from datetime import datetime, timedelta

from tests.sim import words
from tests.support.fakes.model import call

_DIMENSIONS = ("mood", "playfulness", "curiosity", "longing", "worry", "initiative")
_EVENT = re.compile(
    "面试|考试|体检|答辩|手术|比赛|interview|exam|checkup|presentation|surgery|race"
)
_PERSON = re.compile("妈妈|老王|小林|表姐|Mum|Mia|Jonas|Priya")


class Answers:
    """A method for each task. It gives an object, or a response that calls a tool."""

    def __init__(self, random, records):
        self._random, self._records = random, records

    def appraise(self, told):
        random, now = self._random, datetime.fromisoformat(told["now"].split()[0])
        new, desires = told.get("new", []), told.get("desires", [])
        answer = {"scores": [], "concerns": [], "desires": [], "look_again_minutes": 120}
        if grounds := new or told.get("conversation", [])[-1:]:
            cited = _cited(grounds)
            for dimension in random.sample(_DIMENSIONS, 2 if _owners(new) else 0):
                answer["scores"] += [
                    {"dimension": dimension, "value": random.randint(20, 95)} | cited
                ]
            if _owners(new) and self._chance(0.3):
                meaning = {"meaning": self._novel(), "confidence": 0.7, "basis": "inferred"}
                answer["understanding"] = meaning | {"evidence_ids": cited["evidence_ids"]}
            if len(desires) < 3 and self._chance(0.4 if _owners(new) else 0.06):
                answer["desires"].append(self._desire(now) | cited)
        for source in _owners(new):
            if event := _EVENT.search(source["text"]):
                answer["concerns"].append(self._concern(event[0], source, now))
        for concern in told.get("concerns", []) if _owners(new) else []:
            if self._chance(0.15):
                move = {"action": random.choice(("ease", "resolve")), **_cited(new)}
                answer["concerns"].append(move | {"concern_id": concern["concern_id"]})
        # It would speak at any hour, and through any lock: only the gate keeps it back.
        kinds = [each["kind"] for each in (*desires, *answer["desires"])]
        action = "speak" if "contact" in kinds else "explore" if kinds else "wait"
        return answer | {"decision": {"action": action, "reason": "it seems right"}}

    def _desire(self, now):
        return {
            "action": "create",
            "kind": self._random.choices(("contact", "explore", "create"), (10, 1, 1))[0],
            "content": self._novel(),
            "topic": self._novel(),
            "strength": self._random.randint(50, 95),
            "expires_at": (now + timedelta(hours=self._random.randint(2, 30))).isoformat(),
            "completion": "it is done",
        }

    def _concern(self, event, source, now):
        due_at = (now + timedelta(hours=self._random.randint(3, 50))).isoformat()
        about = {"key": f"{event}-{now:%Y-%m}", "topic": event, "content": source["text"]}
        weight = {"kind": "care", "intensity": 70, "basis": "explicit", "confidence": 0.9}
        return {"action": "create", "due_at": due_at, **about, **weight, **_cited([source])}

    def write_first(self, told):
        if self._chance(0.1):
            return {"action": self._random.choice(("wait", "withdraw")), "reason": "not now"}
        return {"action": "send", "reason": "it is time", "bubbles": self._bubbles("unasked")}

    def reply(self, told):
        if "tool_results" not in told and self._chance(0.1):
            return call("search_memory", query=told["answer"][-1]["text"])
        scores = {self._random.choice(_DIMENSIONS): self._random.randint(20, 95)}
        felt = {"reason": self._novel(), "scores": scores, "needs_thought": self._chance(0.3)}
        return {"impression": felt, "bubbles": self._bubbles("answer")}

    def _bubbles(self, kind):
        bubbles = [self._novel() for _ in range(self._random.choice((1, 1, 2, 3)))]
        self._records.written |= dict.fromkeys(bubbles, kind)
        return bubbles

    def consolidate(self, told):
        answer = {"facts": [], "people": [], "events": []}
        known = {each["name"]: each["id"] for each in told.get("people", [])}
        for source in _owners(told["new"]):
            text, cited = source["text"], {"evidence_ids": [source["id"]]}
            if self._chance(0.3):
                fact = {"quote": text, "text": text, **cited}
                if told.get("facts") and self._chance(0.3):
                    fact["fact"] = self._random.choice(told["facts"])["id"]
                    fact["relation"] = self._random.choice(("same", "supersedes", "corrects"))
                answer["facts"].append(fact)
            if person := _PERSON.search(text):
                name = person[0]
                answer["people"].append({"id": known.get(name, name), "name": name, **cited})
            if _EVENT.search(text):
                answer["events"].append({"id": source["id"][-6:], "name": text[:30], **cited})
        return answer

    def index_facts(self, told):
        labels = {"importance": self._random.randint(1, 3), "subject": "other"}
        return {
            "facts": [{"id": f["id"], "cues": [self._novel()[:8]]} | labels for f in told["facts"]]
        }

    def audit(self, told):
        random, heard = self._random, _owners(told["new"])
        answer = {"hypotheses": [], "predictions": [], "outcomes": [], "changes": []}
        if heard and self._chance(0.1 if told["traits"] else 1):
            idea = {"text": self._novel(), "prediction": self._novel()}
            answer["hypotheses"].append(idea | _cited(heard))
        for trait in told["traits"][-2:] if heard else []:
            about, tests = {"trait_id": trait["trait_id"]}, trait["predictions"]
            if len(trait["evidence"]) < 8:
                answer["hypotheses"].append(about | _cited(heard))
            if waiting := [each for each in tests if not each["outcomes"]]:
                outcome = {"prediction_id": waiting[0]["prediction_id"], **_cited(heard[-1:])}
                answer["outcomes"].append(outcome | {"confirmed": self._chance(0.85)})
            elif self._chance(0.2):
                answer["predictions"].append(about | {"text": self._novel()})
            for _ in range(random.choice((0, 0, 0, 0, 1, 2))):
                parameter, most = random.choice(
                    (("baseline", 2), ("baseline", 2), ("half_life", 10))
                )
                change = {"dimension": random.choice(_DIMENSIONS), "parameter": parameter}
                change["step"] = most * random.choice((-1, 0.6, 1, 4))
                answer["changes"].append(about | change | _cited([*trait["evidence"], *heard]))
        return answer

    def disown(self, told):
        return {"trait_id": told["traits"][-1]["trait_id"] if told["traits"] else None}

    def review(self, told):
        receipts = [step["id"] for step in told["steps"] if step["receipt"]]
        done = receipts and self._chance(0.3)
        if done:
            self._records.released.add(told["task"]["title"])
        verdict = {"verdict": "complete" if done else "keep", "receipt_ids": receipts}
        return verdict | {"version": told["task"]["version"], "reason": "so it seems"}

    def plan(self, told):
        if not told.get("new") or self._chance(0.7):
            return {"plans": []}
        kinds = self._random.sample(("explore", "create", "contact"), 2)
        steps = [{"kind": k, "content": self._novel(), "completion": "it is done"} for k in kinds]
        return {"plans": [{"title": self._novel(), "steps": steps, **_cited(told["new"])}]}

    def review_a_step(self, told):
        return {"action": self._random.choice(told["review"]["choices"]), "reason": "it fits"}

    def prepare(self, told):
        return {"brief": self._novel()}

    def explore(self, told):
        return {"findings": [{"text": self._novel()}]}

    def create(self, told):
        if "tool_results" not in told:
            return call("write_file", path="poem.md", text=self._novel())
        return self.explore(told)

    def inspect(self, told):
        return {"complete": self._chance(0.8), "reason": "I read it"}

    def weigh_a_result(self, told):
        later = {"action": "defer", "condition": "time", "wait_minutes": 600}
        choice = self._random.choice(({"action": "share"}, {"action": "keep"}, later))
        return choice | {"reason": "it may please them"}

    def summarise(self, told):
        return {"summary": self._novel()}

    compact = summarise

    def compress(self, told):
        return {"text": self._novel()}

    def show_that_you_are_there(self, told):
        return {}

    def _chance(self, chance):
        return self._random.random() < chance

    def _novel(self):
        return words.novel(self._random)


def _owners(sources):
    return [each for each in sources if each["from"] == "owner"]


def _cited(sources):
    return {"reason": "they said so", "evidence_ids": [each["id"] for each in sources[-12:]]}
