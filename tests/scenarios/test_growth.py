import json
import re

import pytest

from config import files
from kind.client import KinError
from kind.judge.prompts import prompt
from kind.mind.growth import limits
from tests.support import growth as g
from tests.support.fakes.server import Response


def history(kin):
    return kin.call("why", subject="playfulness")["steps"]


def test_a_month_in_which_a_trait_grows_and_is_denied(rig):
    kin = rig()
    kin.home.persona.write_text('name = "Kin"\n', encoding="utf-8")
    filed = (kin.home.settings.read_bytes(), kin.home.persona.read_bytes())

    def days(number):
        for _ in range(number):
            kin.skip(days=1)
            said = kin.hear(g.novel())
        return said

    evidence = [days(1), days(4)]
    kin.feel(evidence[0], playfulness=90)
    trait_id = g.suppose(kin, evidence)
    prediction_id = g.predict(kin, trait_id)
    evidence.append(days(9))
    g.report(kin, prediction_id, evidence[-1:])
    earlier, change_id = history(kin), g.ask(kin, trait_id, evidence)["id"]
    assert g.baseline(kin) == 65

    days(8)
    assert (g.trait(kin, trait_id)["state"], g.baseline(kin)) == ("established", 67)
    assert kin.score("playfulness") == pytest.approx(67, abs=0.1)
    assert history(kin)[: len(earlier)] == earlier

    days(7)
    kin.hear("我这么爱开玩笑，改不了啦", role="kin")
    moved, denial = history(kin), kin.hear("这不像你")
    found = g.trait(kin, trait_id)
    assert (found["state"], found["revoked_by"]["source_id"]) == ("revoked", denial)
    assert (g.change(kin, change_id)["state"], g.baseline(kin)) == ("reverted", 65)
    assert found["predictions"][0]["outcomes"][0]["confirmed"]
    assert history(kin)[: len(moved)] == moved
    for subject, actions in (
        (trait_id, ["create", "establish", "revoke"]),
        (change_id, ["propose", "apply", "revert"]),
    ):
        assert [each["action"] for each in kin.call("why", subject=subject)["steps"]] == actions

    with pytest.raises(KinError, match="old evidence"):
        g.suppose(kin, evidence)
    reworded = g.suppose(kin, evidence, "生性诙谐")
    days(1)
    assert g.trait(kin, reworded)["state"] == "hypothesis"
    assert kin.score("playfulness") == pytest.approx(65, abs=0.1)
    assert (kin.home.settings.read_bytes(), kin.home.persona.read_bytes()) == filed


def test_a_prediction_outlasts_a_change_of_settings(rig):
    kin = rig()
    trait_id = g.suppose(kin, g.sittings(kin, 2))
    prediction_id = g.predict(kin, trait_id)
    kin.write_settings("[consolidation]\nsitting_gap_minutes = 45\n[affect.baselines]\nworry = 5\n")
    kin.world.config = files.load(kin.home.settings, kin.home.persona)
    evidence = g.sittings(kin, 3)
    g.report(kin, prediction_id, evidence[-1:])
    g.ask(kin, trait_id, evidence)
    kin.skip(days=1)
    assert (g.baseline(kin), g.baseline(kin, "worry")) == (67, 5)


def cited(*ids):
    return {"reason": "it shows", "evidence_ids": list(ids)}


def audit(kin, model, answer):
    """The next day's review, after a talk, and what it refused."""
    model.script("audit", answer)
    kin.clock.advance(24 * 3600)
    for _ in range(3):
        kin.hear(g.novel())
    kin.skip(minutes=31)
    return kin.call("growth.read")["reviews"][0]["refused"]


def owners(told):
    return [each["id"] for each in told["new"] if each["from"] == "owner"]


def supposing(told):
    return {"hypotheses": [{"text": g.PLAYFUL, "prediction": "还会逗人", **cited(owners(told)[0])}]}


def test_a_model_grows_a_trait_over_days_and_rests_when_nothing_is_new(rig, model):
    kin = rig(model.settings)

    def testing(told):
        [known], new = told["traits"], owners(told)[0]
        trait_id, earlier = known["trait_id"], [each["id"] for each in known["evidence"]]
        tested = {"prediction_id": known["predictions"][0]["prediction_id"], "confirmed": True}
        step = {"trait_id": trait_id, "dimension": "playfulness", "step": 1}
        return {
            "outcomes": [tested | cited(new)],
            "hypotheses": [{"trait_id": trait_id, **cited(new)}],
            "changes": [step | cited(*earlier, new)],
        }

    assert [audit(kin, model, each) for each in (supposing, testing)] == [[], []]
    assert kin.call("growth.read")["changes"][0]["lacks"] == ["three_interactions"]
    assert audit(kin, model, testing) == []
    assert g.baseline(kin) == 66
    kin.skip(days=1)
    assert len(model.briefings["audit"]) == 3


def test_a_review_tells_what_it_decided_and_turned_down(rig, model):
    kin = rig(model.settings)

    def decided():
        review = kin.call("growth.read")["reviews"][0]
        reasons = kin.call("why", subject=review["id"])["reasons"]
        return [each["text"] for each in reasons], review["refused_text"]

    audit(kin, model, {"changes": [{"step": "much"}]})
    assert decided() == (["没有确立特质，也没有做出改变"], ["一项改变：内容或依据不合要求"])
    g.suppose(kin, g.sittings(kin, 2))
    audit(kin, model, {})
    assert decided() == ([f"确立了特质：{g.PLAYFUL}"], [])


def test_a_judge_that_flatters_itself_changes_nothing(rig, model):
    kin = rig(model.settings)
    audit(kin, model, supposing)
    kin.clock.advance(60)
    boasts = []
    for _ in range(3):
        kin.clock.advance(3600)
        boasts.append(kin.hear(g.novel(), role="kin"))

    def flattering(told):
        [known] = told["traits"]
        event = known["evidence"][0]["id"]
        tested = {"prediction_id": known["predictions"][0]["prediction_id"], "confirmed": True}
        step = {"trait_id": known["trait_id"], "dimension": "playfulness", "step": 2}
        return {
            "outcomes": [tested | cited(event), tested | cited(*boasts)],
            "hypotheses": [
                {"trait_id": known["trait_id"], **cited(event, event, event)},
                {"text": "Kin 智慧过人", **cited(*boasts)},
            ],
            "changes": [
                step | cited(event, event, event),
                step | cited(*boasts),
                step | cited(*owners(told)) | {"state": "applied"},
            ],
        }

    after_the_fact, own_words, forged = audit(kin, model, flattering)
    assert "not later than the prediction" in after_the_fact
    assert "only the owner's words or a receipt" in own_words
    assert "state: unknown key" in forged
    read = kin.call("growth.read")
    assert [each["state"] for each in read["traits"]] == ["hypothesis"] * 2
    lacks = ["standing_trait", "three_interactions", "confirmed_check"]
    assert [(each["state"], each["lacks"]) for each in read["changes"]] == [("refused", lacks)] * 2
    assert g.baseline(kin) == 65


def test_the_prompts_example_and_a_bad_section_are_refused_while_the_rest_commits(rig, model):
    kin = rig(model.settings)
    [example] = re.findall(r"```json\n(.*?)```", prompt("audit"), re.DOTALL)

    def copying(told):
        copied = json.loads(example.replace("<id>", owners(told)[0]))
        return {"hypotheses": copied["hypotheses"] + supposing(told)["hypotheses"], "changes": "no"}

    copied, malformed = audit(kin, model, copying)
    assert ("example" in copied, malformed.startswith("changes:")) == (True, True)
    assert [each["text"] for each in kin.call("growth.read")["traits"]] == [g.PLAYFUL]


def test_a_review_that_is_retried_is_held_once(rig, model):
    kin = rig(model.settings)
    model.script("audit", Response(503, {}), supposing)
    for _ in range(3):
        kin.hear(g.novel())
    kin.live(hours=2)
    g.sittings(kin, 3)
    kin.live(hours=1)
    assert kin.call("growth.read")["totals"] == {"traits": 1, "changes": 0, "reviews": 1}


def test_a_model_says_which_trait_is_denied_without_waiting_for_a_review(rig, model):
    kin = rig(model.settings)
    trait_id, change_id, _ = g.grown(kin)
    held = kin.call("growth.read")["totals"]["reviews"]
    kin.hear("这张照片不像你")
    assert g.baseline(kin) == 67
    model.script("disown", {"trait_id": trait_id})
    kin.hear("that's not you")
    assert (g.change(kin, change_id)["state"], g.baseline(kin)) == ("reverted", 65)
    assert kin.call("growth.read")["totals"]["reviews"] == held


def test_the_prompts_usual_answer_is_taken_and_an_unusable_one_loses_no_day(rig, model):
    kin = rig(model.settings)
    model.script("audit", "no JSON")
    [failure] = audit(kin, model, "still none")
    assert "no usable answer" in failure
    assert audit(kin, model, re.search("usually `(.+?)`", prompt("audit"))[1]) == []
    assert [len(owners(each)) for each in model.briefings["audit"]] == [3, 3, 6]


def test_a_spent_budget_holds_the_review_back(rig, model):
    kin = rig(model.settings + "[appraisal]\ndaily_tokens = 100\n")
    g.sittings(kin, 3)
    kin.skip(hours=1)
    assert model.briefings["audit"] == []
    kin.write_settings(model.settings)
    kin.world.config = files.load(kin.home.settings, kin.home.persona)
    kin.skip(minutes=1)
    assert len(model.briefings["audit"]) == 1


COMPLAINT, ASKING = "你每次都是问个问题，跟客服似的", "Kin 总用问题结尾"


def test_a_complaint_supports_no_trait_prediction_or_change(rig):
    kin = rig()
    trait_id = g.suppose(kin, g.sittings(kin, 1), ASKING)
    prediction_id = g.predict(kin, trait_id)
    evidence = [*g.sittings(kin, 2), kin.hear(COMPLAINT)]
    with pytest.raises(KinError, match="is a complaint"):
        g.suppose(kin, evidence, ASKING)
    with pytest.raises(KinError, match="is a complaint"):
        g.report(kin, prediction_id, evidence)
    with pytest.raises(KinError, match="is a complaint"):
        g.ask(kin, trait_id, evidence)
    kin.skip(days=1)
    assert g.trait(kin, trait_id)["state"] == "hypothesis"


def test_a_trait_that_already_rests_on_a_complaint_is_demoted(rig, monkeypatch):
    kin = rig()
    with monkeypatch.context() as earlier:
        earlier.setattr(limits, "is_complaint", lambda _: False)
        trait_id = g.suppose(kin, [kin.hear(COMPLAINT), *g.sittings(kin, 2)], ASKING)
        kin.skip(days=1)
        assert g.trait(kin, trait_id)["state"] == "established"
    g.suppose(kin, g.sittings(kin, 1))
    kin.skip(days=1)
    assert g.trait(kin, trait_id)["state"] == "hypothesis"


def test_a_complaint_revokes_its_trait_at_once(rig, model):
    kin = rig(model.settings)
    trait_id = g.suppose(kin, g.sittings(kin, 2), ASKING)
    model.script("disown", {"trait_id": trait_id})
    said = kin.hear(COMPLAINT)
    assert g.trait(kin, trait_id)["revoked_by"]["source_id"] == said


def test_a_behaviour_complained_of_is_on_record_as_revoked_for_later_reviews(rig, model):
    def correcting(told):
        [said] = [each["id"] for each in told["new"] if each.get("complaint")]
        draft = {"text": ASKING, **cited(said)}
        return {"corrections": [draft, draft], "hypotheses": [draft]}

    kin = rig(model.settings)
    kin.hear(COMPLAINT)
    [refusal] = audit(kin, model, correcting)
    assert "is a complaint" in refusal
    assert [each["state"] for each in kin.call("growth.read")["traits"]] == ["revoked"]
    audit(kin, model, {})
    assert model.briefings["audit"][-1]["revoked"] == [ASKING]


def test_greetings_and_repeats_are_worth_no_call_and_are_read_with_what_follows(rig, model):
    kin = rig(model.settings)
    for text in ("早", "嗯嗯", "OK, thanks!", "晚安～", "到家了", "到家了", "到家了"):
        kin.hear(text)
    kin.live(hours=1)
    assert model.briefings["audit"] == []
    audit(kin, model, {})
    assert len(owners(model.briefings["audit"][0])) == 10
