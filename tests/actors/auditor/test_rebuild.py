import pytest

from tests.support import growth as g


def stand(kin, later):
    """A trait on a first source, and on some that were cited after its words were written."""
    sources = g.sittings(kin, 1 + later)
    trait_id = g.suppose(kin, sources[:1])
    g.suppose(kin, sources[1:])
    kin.skip(days=1)
    return trait_id, sources


def forget(kin, source_id):
    kin.call("source.forget", source_id=source_id)
    kin.skip(minutes=1)


@pytest.mark.parametrize(("later", "state"), [(4, "established"), (1, "hypothesis")])
def test_a_trait_is_weighed_on_what_is_left(rig, later, state):
    kin = rig()
    trait_id, sources = stand(kin, later)
    forget(kin, sources[-1])
    found = g.trait(kin, trait_id)
    assert (found["text"], found["state"], found["needs_review"]) == (g.PLAYFUL, state, False)
    assert found["evidence_ids"] == sources[:-1]


def test_words_written_in_view_of_a_forgotten_source_never_return(rig):
    kin = rig()
    trait_id, sources = stand(kin, 4)
    forget(kin, sources[-1])
    forget(kin, sources[0])
    kin.skip(days=1)
    assert g.trait(kin, trait_id)["needs_review"]
    assert not any(g.PLAYFUL.encode() in f.read_bytes() for f in kin.home.path.glob("kin.db*"))


@pytest.mark.parametrize("doubt", ["revoked", "corrected", "refuted"])
def test_forgetting_lifts_no_doubt(rig, doubt):
    kin = rig()
    trait_id, sources = stand(kin, 4)
    if doubt == "revoked":
        kin.call("trait.revoke", id=trait_id)
    elif doubt == "corrected":
        kin.call("source.correct", id="fix", subject=trait_id, text="并非如此")
    else:
        g.report(kin, g.predict(kin, trait_id), g.sittings(kin, 1), False)
    forget(kin, sources[-1])
    kin.skip(days=1)
    assert kin.store.growth.traits.alive() == []


def test_a_model_is_shown_what_is_left_of_a_trait_without_words(rig, model):
    kin = rig(model.settings)
    _, sources = stand(kin, 4)
    forget(kin, sources[0])
    kin.clock.advance(24 * 3600)
    fresh = [kin.hear(g.novel()) for _ in range(3)]
    kin.skip(minutes=31)
    told = model.briefings["audit"][-1]
    texts = [kin.store.sources.get(key).text for key in (*sources[1:], *fresh)]
    assert [each["text"] for each in told["new"]] == texts
    assert g.PLAYFUL not in str(told)
