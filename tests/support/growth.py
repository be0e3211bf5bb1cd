"""The steps by which a trait grows, as a host would take them."""

from itertools import count

PLAYFUL = "Kin 爱开玩笑"
_characters = count(0x5000, 6)


def novel():
    """Words that repeat no others."""
    start = next(_characters) % 0x3000 + 0x5000
    return "".join(map(chr, range(start, start + 6)))


def sittings(kin, number, **fields):
    """One message in each of several sittings."""
    heard = []
    for _ in range(number):
        kin.skip(hours=1)
        heard.append(kin.hear(novel(), **fields))
    return heard


def suppose(kin, evidence, text=PLAYFUL):
    return kin.call("trait.propose", text=text, reason="it showed", evidence_ids=evidence)["id"]


def predict(kin, trait_id):
    return kin.call("prediction.register", trait_id=trait_id, text="下次还会逗人笑")["id"]


def report(kin, prediction_id, evidence, confirmed=True):
    cited = {"reason": "so it went", "evidence_ids": evidence}
    return kin.call("prediction.report", prediction_id=prediction_id, confirmed=confirmed, **cited)


def earn(kin, trait_id):
    """Three new interactions, the last of which confirms a new prediction."""
    prediction_id = predict(kin, trait_id)
    evidence = sittings(kin, 3)
    report(kin, prediction_id, evidence[-1:])
    return evidence


def ask(kin, trait_id, evidence, step=2, **fields):
    fields = {"dimension": "playfulness", "reason": "it keeps showing"} | fields
    return kin.call("growth.propose", trait_id=trait_id, step=step, evidence_ids=evidence, **fields)


def grown(kin):
    """A trait that stands, the change that it paid for, and that change's evidence."""
    trait_id = suppose(kin, sittings(kin, 2))
    evidence = earn(kin, trait_id)
    change_id = ask(kin, trait_id, evidence)["id"]
    kin.skip(days=1)
    return trait_id, change_id, evidence


def trait(kin, trait_id):
    return kin.call("trait.read", id=trait_id)


def change(kin, change_id):
    return next(each for each in kin.call("growth.read")["changes"] if each["id"] == change_id)


def baseline(kin, dimension="playfulness"):
    return kin.call("state")["dimensions"][dimension]["baseline"]
