"""What a model might claim about a batch, and the steps that bring it to Kin."""

from tests.support.fakes.server import Response


def cite(briefing, words):
    return [next(each["id"] for each in briefing["new"] if words in each["text"])]


def known(briefing, section, words):
    return next(e["id"] for e in briefing[section] if words in (e.get("text") or e["name"]))


def fact(quote, text=None, relation="new", of=None, **fields):
    """An answer with one fact. `of` is some words of the known fact that it refers to."""

    def answer(briefing):
        claim = {"evidence_ids": cite(briefing, quote), "quote": quote, "text": text or quote}
        other = of and known(briefing, "facts", of)
        return {"facts": [claim | {"relation": relation, "fact": other} | fields]}

    return answer


def citing_all(**sections):
    """An answer whose every claim cites all the new messages."""

    def answer(briefing):
        ids = [each["id"] for each in briefing["new"]]
        return {
            name: [{"evidence_ids": ids} | claim for claim in claims]
            for name, claims in sections.items()
        }

    return answer


def refusing(words, answer):
    """A provider that filters every briefing that holds the words."""
    filtered = Response(400, {"error": {"message": "Content Exists Risk"}})
    return lambda briefing: filtered if words in str(briefing) else answer(briefing)


def learn(kin, model, text, answer, **fields):
    model.script("consolidate", answer)
    source_id = kin.hear(text, **fields)
    if fields.get("historical"):
        kin.call("consolidation.begin")
    kin.skip(minutes=11)
    return source_id


def facts(kin, **asked):
    return [each["text"] for each in kin.call("facts.list", **asked)["facts"]]


def stories(kin, **asked):
    return kin.call("events.list", **asked)["events"]


def refusals(kin):
    return [why for edit in kin.call("graph.edits")["edits"] for why in edit["refused"]]
