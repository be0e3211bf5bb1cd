"""Whether what the owner once said comes to mind when a later request needs it."""

import json
from statistics import fmean

from kind.mind.context import quote
from kind.mind.sources import source_id
from tests.bench import data, recall
from tests.bench.measuring import home, report

SMALL_PROFILE = "[context]\nprofile = 600\n"  # so that search does the work


def labels(options):
    """The model's labels for each statement, and other facts to compete with them."""
    if options.labels is None:
        return None
    lines = options.labels.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line]


def add_facts(kin, conversation, labelled):
    """A label with `said` is an extra fact, and brings the message that it rests on."""
    ids = {message["text"]: message["id"] for message in conversation.messages}
    for number, each in enumerate(labelled):
        said = each.get("said", each["text"])
        if "said" in each and said not in ids:
            ids[said], at = (
                f"extra{number}",
                conversation.messages[number % len(conversation.messages)]["at"],
            )
            kin.call("message.add", id=ids[said], role="owner", text=said, at=at, historical=True)
        if said in ids:
            fields = {key: each[key] for key in ("text", "importance", "subject", "cues")}
            kin.call(
                "fact.add", command_id=str(number), evidence_ids=[source_id(ids[said])], **fields
            )
    kin.settle()


def shown(kin, question):
    context = kin.call("context", query=question.query)
    (statement,) = question.evidence
    return quote(statement)[1:-1] in context["text"] + context["profile"]


def prefeval(work, options, target, settings="", labelled=None):
    held = []
    for conversation in data.prefeval(options.data):
        with home(SMALL_PROFILE + settings) as kin:
            recall.fill(kin, conversation)
            add_facts(kin, conversation, labelled or [])
            held += [shown(kin, question) for question in conversation.questions]
    return report(
        work, f"{fmean(held):.3f} of {len(held)}", f"≥ {target:.2f}", fmean(held) >= target
    )


def rules_rows(options):
    yield prefeval("PrefEval in `context`, no model, no vectors", options, 0.60)


def vectors_rows(options):
    with recall.vectors(options.python, recall.ENGLISH_MODEL) as settings:
        yield prefeval("PrefEval in `context`, vectors", options, 0.85, settings)


def cues_rows(options):
    if (labelled := labels(options)) is None:
        yield report("PrefEval and MADial with cues", "not run: give --labels")
        return
    yield prefeval("PrefEval in `context`, with cues", options, 0.90, labelled=labelled)
    scores = []
    for conversation in data.madial(options.data):
        with home() as kin:
            recall.fill(kin, conversation)
            add_facts(kin, conversation, [each for each in labelled if "said" not in each])
            for question in conversation.questions:
                hits = kin.call("recall", query=question.query)["hits"]
                scores.append(data.recall_of(question, [hit["message_id"] for hit in hits]))
    score = fmean(scores)
    yield report("MADial recall@10, with cues, no vectors", f"{score:.3f}", "≥ 0.73", score >= 0.73)
