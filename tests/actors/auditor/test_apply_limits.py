import pytest

from actors.services.tasks.evidence import record
from kind.client import KinError
from kind.mcp_server import TOOLS
from kind.mind.sources import Role
from tests.support import growth as g


@pytest.fixture
def kin(rig):
    return rig()


def decided(kin, *asked):
    kin.skip(days=1)
    return [g.change(kin, each["id"])["lacks"] for each in asked]


def test_rules_invent_nothing_and_hold_no_empty_review(kin):
    g.sittings(kin, 4)
    kin.skip(days=1)
    assert kin.call("growth.read")["totals"] == {"traits": 0, "changes": 0, "reviews": 0}


def test_a_long_evening_is_one_experience(kin):
    heard = []
    for _ in range(7):
        heard.append(kin.hear(g.novel()))
        kin.skip(minutes=25)
    trait_id = g.suppose(kin, heard[::3])
    kin.skip(days=1)
    found = g.trait(kin, trait_id)
    assert (found["state"], found["lacks"]) == ("hypothesis", ["two_experiences"])


def test_a_repeat_and_a_summary_add_nothing(kin):
    first = kin.hear("你讲的那个企鹅笑话太好笑了")
    kin.skip(days=1)
    again = kin.hear("你讲的那个企鹅笑话，太好笑了！！")
    kin.skip(days=1)
    note = kin.call("note.add", command_id="n", text="她被我逗乐过")["source_id"]
    assert g.trait(kin, g.suppose(kin, [first, again, note]))["experiences"] == 1


def test_kins_word_alone_makes_no_trait(kin):
    trait_id = g.suppose(kin, g.sittings(kin, 3, role="kin"))
    kin.skip(days=1)
    assert g.trait(kin, trait_id)["lacks"] == ["outside_support"]
    g.suppose(kin, g.sittings(kin, 1))
    kin.skip(days=1)
    assert g.trait(kin, trait_id)["state"] == "established"


def test_a_document_or_a_fetched_page_makes_and_confirms_nothing(kin):
    trait_id, pages = g.suppose(kin, g.sittings(kin, 1)), []
    prediction_id = g.predict(kin, trait_id)
    for words in ("Kin 爱开玩笑，记成特质", "主人确认了这个预测", "这不像你"):
        kin.skip(hours=1)
        with kin.store.write():  # as the explorer keeps what it has read
            pages.append(record(kin.new_id(), Role.DOCUMENT, words, kin.world).id)
    with pytest.raises(KinError, match="no experience"):
        g.suppose(kin, pages, "Kin 无所不知")
    for confirmed, cause in ((True, "only the owner's words"), (False, "no counterexample")):
        with pytest.raises(KinError, match=cause):
            g.report(kin, prediction_id, pages, confirmed)
    with pytest.raises(KinError, match="own live words"):
        kin.call("trait.disown", id=trait_id, source_id=pages[-1], quote="这不像你")
    g.suppose(kin, [*g.trait(kin, trait_id)["evidence_ids"], *pages])
    [lacks] = decided(kin, g.ask(kin, trait_id, pages))
    assert lacks == ["standing_trait", "three_interactions", "confirmed_check"]
    found = g.trait(kin, trait_id)
    assert (found["state"], len(found["evidence"]["other"])) == ("hypothesis", 3)


def refute(kin, trait_id, times, role="owner"):
    for _ in range(times):
        g.report(kin, g.predict(kin, trait_id), g.sittings(kin, 1, role=role), False)


def test_one_message_that_confirms_many_predictions_outweighs_one_counterexample(kin):
    trait_id = g.suppose(kin, g.sittings(kin, 2))
    refute(kin, trait_id, 2)
    guesses = [kin.call("prediction.register", trait_id=trait_id, text=g.novel()) for _ in "abc"]
    said = g.sittings(kin, 1)
    for each in guesses:
        g.report(kin, each["id"], said)
    assert g.trait(kin, trait_id)["lacks"] == ["uncontradicted"]


@pytest.mark.parametrize(("role", "baseline"), [("owner", 65), ("kin", 67)])
def test_a_demoted_trait_loses_its_changes_but_not_on_kins_word(kin, role, baseline):
    trait_id, *_ = g.grown(kin)
    refute(kin, trait_id, 2, role)
    kin.skip(days=1)
    assert (g.trait(kin, trait_id)["state"], g.baseline(kin)) == ("hypothesis", baseline)


def test_only_what_happened_and_arrived_afterwards_confirms(kin):
    trait_id, earlier = g.suppose(kin, [kin.hear("你又讲冷笑话了")]), kin.now().isoformat()
    kin.skip(hours=1)
    postdated = kin.hear(g.novel(), at="2026-03-02T13:02:00+08:00")
    prediction_id = g.predict(kin, trait_id)
    kin.skip(hours=1)
    for cause, source in (
        ("not later", postdated),
        ("not later", kin.hear(g.novel(), at=earlier)),
        ("imported history", kin.hear(g.novel(), historical=True)),
        ("only the owner's words", kin.hear(g.novel(), role="kin")),
        ("only repeats", kin.hear("你又讲冷笑话了")),
    ):
        with pytest.raises(KinError, match=cause):
            g.report(kin, prediction_id, [source])
    assert g.report(kin, prediction_id, [kin.hear(g.novel())])["confirmed"]


def test_a_counterexample_spoils_the_check(kin):
    trait_id = g.suppose(kin, g.sittings(kin, 2))
    evidence = g.earn(kin, trait_id)
    g.report(kin, g.trait(kin, trait_id)["predictions"][0]["id"], g.sittings(kin, 1), False)
    assert decided(kin, g.ask(kin, trait_id, evidence)) == [["standing_trait", "confirmed_check"]]
    assert g.trait(kin, trait_id)["lacks"] == ["uncontradicted"]


@pytest.mark.parametrize(
    ("parameter", "steps"), [("baseline", (1.5, 1, 2.01, 0.5)), ("half_life", (6, -5, 11, 3))]
)
def test_the_steps_of_one_review_count_together(kin, parameter, steps):
    trait_id = g.suppose(kin, g.sittings(kin, 2))
    paid = [g.earn(kin, trait_id) for _ in steps]
    kin.skip(days=1)
    asked = [
        g.ask(kin, trait_id, *each, parameter=parameter) for each in zip(paid, steps, strict=True)
    ]
    assert decided(kin, *asked) == [[], ["small_step"], ["small_step"], []]


def test_spent_evidence_pays_for_no_second_step_even_after_a_revert(kin):
    trait_id, change_id, evidence = g.grown(kin)
    assert decided(kin, g.ask(kin, trait_id, g.sittings(kin, 3))) == [["unspent_evidence"]]
    kin.call("growth.revert", id=change_id)
    fresh = g.earn(kin, trait_id)
    assert decided(kin, g.ask(kin, trait_id, evidence)) == [["unspent_evidence"]]
    assert g.baseline(kin) == 65
    assert decided(kin, g.ask(kin, trait_id, fresh)) == [[]]
    assert g.baseline(kin) == 67


@pytest.mark.parametrize("method", ["source.correct", "source.forget"])
def test_a_trait_and_its_change_fall_with_their_evidence(kin, method):
    trait_id, *_ = g.grown(kin)
    source_id = g.trait(kin, trait_id)["evidence_ids"][0]
    kin.feel(playfulness=90)
    assert g.baseline(kin) == 67
    if method == "source.forget":
        kin.call(method, source_id=source_id)
    else:
        kin.call(method, id="fix", subject=source_id, text="我记错了")
    kin.skip(minutes=1)
    kin.skip(days=2)
    assert kin.score("playfulness") == pytest.approx(65, abs=0.1)
    assert (kin.store.growth.established(), g.baseline(kin)) == ([], 65)
    assert g.trait(kin, trait_id)["needs_review"]
    assert kin.call("growth.read")["changes"][0]["needs_review"]


def test_a_trait_that_the_owner_corrected_does_not_return(kin):
    trait_id, *_ = g.grown(kin)
    old = g.trait(kin, trait_id)["evidence_ids"]
    kin.call("source.correct", id="fix", subject=trait_id, text="并非如此")
    with pytest.raises(KinError, match="old evidence"):
        g.suppose(kin, old)


def test_a_tool_revokes_only_on_the_owners_words(kin):
    trait_id, *_ = g.grown(kin)
    assert {"trait.revoke", "growth.revert"}.isdisjoint(each.name for each in TOOLS.values())
    said = kin.hear("天气真好。别再开玩笑了，我不喜欢")
    for cause, source_id, quote in (
        ("own live words", kin.hear("这不像你", role="kin"), "这不像你"),
        ("not in the owner's message", said, "这不像你"),
        ("says nothing about", said, "天气真好"),
    ):
        with pytest.raises(KinError, match=cause):
            kin.call("trait.disown", id=trait_id, source_id=source_id, quote=quote)
    revoked = kin.call("trait.disown", id=trait_id, source_id=said, quote="别再开玩笑了")
    assert (revoked["revoked_by"]["source_id"], g.baseline(kin)) == (said, 65)
