"""How well Kin recalls, alone and against mem0."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from statistics import fmean, median

from config.embedding import LOCAL_MODEL
from tests.bench import data
from tests.bench.measuring import home, report, timed

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@contextmanager
def vectors(python, model):
    """The settings for a home whose vectors come from the model."""
    command = [python, "-m", "tests.bench.model_server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().decode().strip()
            yield f'[embedding]\nbase_url = "{url}"\nname = "{model}"\ndeadline_seconds = 60\n'
        finally:
            server.terminate()


def fill(kin, conversation):
    for start in range(0, len(conversation.messages), 1000):
        kin.call("message.add_many", messages=conversation.messages[start : start + 1000])
    kin.call("settle", timeout_s=110)
    if kin.call("status")["actors"]["embedder"]["queued"]:
        sys.exit(f"the model server failed: {kin.call('jobs.list')}")


def kin_searches(conversation, settings=""):
    with home(settings) as kin:
        fill(kin, conversation)
        answers = [timed(kin, "recall", query=each.query) for each in conversation.questions]
    return [(took, [hit["message_id"] for hit in found["hits"]]) for took, found in answers]


def mem0_searches(conversation, python):
    queries = [each.query for each in conversation.questions]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [python, "-m", "tests.bench.mem0_peer"],
            input=json.dumps({"messages": conversation.messages, "queries": queries}).encode(),
            env=os.environ | {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder},
            stdout=subprocess.PIPE,
            check=True,
        )
    return json.loads(done.stdout)


def summary(conversations, searches):
    """Recall@10 over all the questions, and the median search in milliseconds."""
    questions = [question for each in conversations for question in each.questions]
    seconds, found = zip(*(search for each in searches for search in each), strict=True)
    return fmean(map(data.recall_of, questions, found)), 1000 * median(seconds)


def quality(work, conversations, target, settings=""):
    score, p50 = summary(conversations, [kin_searches(each, settings) for each in conversations])
    verdict = (f"≥ {target:.2f}", score >= target) if target else ()
    return report(work, f"{score:.3f} (p50 {p50:.1f} ms)", *verdict)


def words_rows(options):
    yield quality("LoCoMo recall@10, no vectors", data.locomo(options.data), 0.79)
    yield quality("LoCoMo 26 among 30,000 spliced turns", [data.crowded(options.data)], 0.65)
    yield quality("MADial recall@10, no vectors", data.madial(options.data), 0.65)


def vectors_rows(options):
    with vectors(options.python, ENGLISH_MODEL) as settings:
        yield quality("LoCoMo recall@10, vectors", data.locomo(options.data), None, settings)
    with vectors(options.python, LOCAL_MODEL) as settings:
        yield quality("MADial recall@10, vectors", data.madial(options.data), 0.74, settings)


def mem0_rows(options):
    # Without spaCy's model, mem0 would go on with no BM25, and lose unfairly.
    if subprocess.run([options.python, "-c", "import en_core_web_sm"], check=False).returncode:
        yield report("Search against mem0", "not run: spaCy's en_core_web_sm is not installed")
        return
    conversations = data.locomo(options.data)
    # By turns, so that both meet the same load on the machine.
    pairs = [(kin_searches(each), mem0_searches(each, options.python)) for each in conversations]
    (ours, our_ms), (theirs, their_ms) = (
        summary(conversations, side) for side in zip(*pairs, strict=True)
    )
    figure = (
        f"{their_ms / our_ms:.1f}× ({our_ms:.1f} against {their_ms:.1f} ms); "
        f"recall@10 {ours:.3f} against {theirs:.3f}"
    )
    holds = their_ms >= 5 * our_ms and ours > theirs
    yield report("Search against mem0, p50", figure, "≥ 5×, higher recall", holds)
