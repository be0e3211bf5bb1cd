import pytest

from tests.support.fakes.model import completion
from tests.support.fakes.server import Response

LONG = "如果拿到签证就去柏林。" + "这件事我想了很久。" * 100
SHORT = "如果拿到签证就去柏林"


def remember(kin, *texts, **fields):
    """They are followed by enough exchanges to leave the recent ones."""
    ids = [kin.hear(text, **fields) for text in texts]
    for role in ("kin", "owner") * 6:
        kin.hear(kin.new_id(), role=role)
    return ids


def ask(kin, **params):
    context = kin.call("context", query="签证", **params)
    kin.settle()
    return context


def test_overflow_is_listed_whole_and_then_stands_as_a_digest_that_is_reused(rig, model):
    kin = rig(model.settings)
    (long,) = remember(kin, LONG)
    model.script("compress", {"text": SHORT})
    first = ask(kin)
    assert first["omitted"] == [long]
    assert f"omitted for length: {long}\n" in first["text"]
    assert "柏林" not in first["text"]
    for context in (ask(kin), ask(kin)):
        line = f'owner said (2026-03-02 12:00; a model\'s digest of {long}): "{SHORT}"'
        assert line in context["text"].splitlines()
        assert long in context["source_ids"]
    assert model.briefings["compress"] == [{"from": "owner", "text": LONG}]
    assert LONG in ask(kin, purpose="work")["text"]


def test_with_rules_nothing_is_compressed(rig):
    kin = rig()
    ids = remember(kin, LONG)
    assert ask(kin)["omitted"] == ask(kin)["omitted"] == ids
    assert kin.store.digests.all() == []


def test_imported_history_is_not_sent_unasked(rig, model):
    kin = rig(model.settings)
    ids = remember(kin, LONG, historical=True)
    assert ask(kin)["omitted"] == ids
    assert model.briefings["compress"] == []


def test_short_messages_are_not_worth_a_call(rig, model):
    kin = rig(model.settings)
    remember(kin, *(f"签证{n}" + "等" * 150 for n in range(8)))
    assert ask(kin)["omitted"]
    assert model.briefings["compress"] == []


def test_a_day_has_only_so_many_digests(rig, model):
    kin = rig(model.settings + "[memory]\ndaily_digests = 2")
    remember(kin, *(f"{n}{LONG}" for n in range(3)))
    ask(kin), ask(kin)
    assert len(model.briefings["compress"]) == 2
    kin.skip(days=1)
    ask(kin)
    assert len(model.briefings["compress"]) == 3


@pytest.mark.parametrize(
    ("answer", "calls"),
    [({"text": LONG}, 10), (completion("", finish_reason="content_filter"), 1)],
    ids=["too long", "filtered"],
)
def test_a_message_that_cannot_be_compressed_stops_costing(rig, model, answer, calls):
    kin = rig(model.settings)
    ids = remember(kin, LONG)
    model.defaults["compress"] = answer
    for _ in range(8):
        assert ask(kin)["omitted"] == ids
        kin.skip(hours=1)
    assert len(model.briefings["compress"]) == calls


def test_a_digest_waits_out_an_outage(rig, model):
    kin = rig(model.settings)
    remember(kin, LONG)
    model.script("compress", Response(status=503), {"text": SHORT})
    ask(kin)
    kin.skip(minutes=5)
    assert SHORT in ask(kin)["text"]


@pytest.mark.parametrize("answered", [False, True])
def test_a_digest_goes_with_its_message(rig, model, answered):
    kin = rig(model.settings)
    (long,) = remember(kin, LONG)
    kin.call("context", query="签证")
    if answered:
        kin.settle()
    kin.call("memory.used", source_ids=[long], evidence_id=kin.store.sources.last_heard().id)
    kin.call("source.forget", source_id=long)
    kin.settle()
    assert (kin.store.digests.all(), kin.store.tiers.uses_of([long])) == ([], {})
    assert len(model.briefings["compress"]) == answered
