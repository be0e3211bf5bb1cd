"""Made-up memories: a fact that gave way to another, an event and an understanding."""

from config.language import Phrase
from tests.support.fakes.claims import citing_all, fact, learn

OLD_HOME = Phrase("我住在杭州，离西湖不远", "I live in Leeds, near the canal")
NEW_HOME = Phrase("为了新工作，我搬到苏州了", "I have moved to York for the new job")
_OLD_FACT = Phrase("住在杭州", "Lives in Leeds")
_NEW_FACT = Phrase("住在苏州", "Lives in York")
_VET = Phrase("今天带年糕打了疫苗，它抖了一路", "Took Mochi for his jabs, and he shook all the way")
_EVENT = Phrase("年糕打疫苗", "Mochi's jabs")
_SUMMARY = Phrase("你带年糕去打疫苗，它一路都很害怕。", "You took a frightened Mochi for his jabs.")
_MEANING = Phrase("你很心疼年糕", "You felt sorry for Mochi")


def furnish(kin, model, language):
    def said(phrase):
        return phrase.say(language)

    kin.skip(minutes=11)  # what was said before is consolidated by itself
    learn(kin, model, said(OLD_HOME), fact(said(OLD_HOME), said(_OLD_FACT)))
    moved = fact(said(NEW_HOME), said(_NEW_FACT), "supersedes", of=said(_OLD_FACT))
    learn(kin, model, said(NEW_HOME), moved)
    model.script("summarise", {"summary": said(_SUMMARY)})
    vet = learn(kin, model, said(_VET), citing_all(events=[{"id": "jabs", "name": said(_EVENT)}]))
    understand(kin, vet, said(_MEANING))


def understand(kin, source_id, meaning):
    event = {
        "command_id": kin.new_id(),
        "evidence_ids": [source_id],
        "reason": meaning,
        "understanding": {"meaning": meaning, "confidence": 0.8, "basis": "inferred"},
    }
    kin.call("affect.record", event=event)
