import pytest

from tests.support import growth as g


def notices(kin):
    found = (bubble["text"] for each in kin.messages("notice") for bubble in each["bubbles"])
    return [text for text in found if g.PLAYFUL in text]


@pytest.mark.parametrize("by_model", [False, True])
@pytest.mark.parametrize(("say", "told"), [("chat", 1), ("hear", 0)])
def test_a_revocation_is_confirmed_once_where_kin_does_the_talking(rig, model, by_model, say, told):
    kin = rig(model.settings if by_model else "")
    trait_id, *_ = g.grown(kin)
    model.script("disown", {"trait_id": trait_id})
    for _ in range(2):
        getattr(kin, say)("爱开玩笑？这不像你")
    assert (g.baseline(kin), len(notices(kin))) == (65, told)


def test_the_confirmation_is_forgotten_with_the_traits_evidence(rig):
    kin = rig()
    trait_id, *_ = g.grown(kin)
    kin.chat("爱开玩笑？这不像你")
    assert notices(kin)
    kin.call("source.forget", source_id=g.trait(kin, trait_id)["evidence_ids"][0])
    kin.settle()
    assert not any(g.PLAYFUL.encode() in f.read_bytes() for f in kin.home.path.glob("kin.db*"))
