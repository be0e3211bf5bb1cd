"""A trait with a change in force and one refused, a guess, and a trait that was revoked."""

WORDS = {
    "zh": {
        "traits": ("爱拿年糕开玩笑", "你紧张时会先听你说完", "喜欢熬夜聊天"),
        "predictions": ("下次聊到年糕，还会把你逗笑", "入职那天，会先问你感觉怎么样"),
        "said": (
            "你管年糕叫键盘总监，笑死我了",
            "橘座这个外号亏你想得出来",
            "给猫写周报那段我转给同事看了",
            "今天的冷笑话有点好笑",
            "哈哈哈又被你编的猫咪语录逗乐了",
        ),
        "reasons": ("好几次把你逗笑了", "你又笑了", "想再多关心你一些"),
    },
    "en": {
        "traits": ("Likes to joke about Mochi", "Hears you out first", "Likes to talk all night"),
        "predictions": (
            "The next talk of Mochi will make you laugh",
            "Will ask how you feel first",
        ),
        "said": (
            "Calling Mochi the Director of Keyboards cracked me up",
            "Only you would think of Her Gingerness",
            "I sent that weekly cat report to a colleague",
            "Today's pun was actually good",
            "Ha, those made-up feline quotes got me again",
        ),
        "reasons": ("It has made you laugh several times", "You laughed again", "To care more"),
    },
}


def furnish(kin, _model, language):
    return fill(kin, WORDS[language])


def fill(kin, words):
    """Gives the id of the trait that stands."""
    (playful, patient, nocturnal), (laugh, ask) = words["traits"], words["predictions"]
    showed, held, wish = words["reasons"]

    def hear(texts):
        heard = []
        for text in texts:
            kin.skip(hours=1)
            heard.append(kin.hear(text))
        return heard

    def claim(method, evidence, reason=showed, **fields):
        return kin.call(method, evidence_ids=evidence, reason=reason, **fields)

    # In a sitting of its own, since all of that sitting is spent with it.
    wrong = claim("trait.propose", [kin.hear(nocturnal, role="kin")], text=nocturnal)
    kin.call("trait.revoke", id=wrong["id"])
    early = hear(words["said"][:2])
    trait = claim("trait.propose", early, text=playful, prediction=laugh)
    later = hear(words["said"][2:])
    prediction_id = trait["predictions"][0]["id"]
    claim("prediction.report", later[-1:], held, prediction_id=prediction_id, confirmed=True)
    claim("growth.propose", later, trait_id=trait["id"], dimension="playfulness", step=2)
    own = [kin.hear(patient, role="kin")]
    guess = claim("trait.propose", own, wish, text=patient, prediction=ask)
    claim("growth.propose", own, wish, trait_id=guess["id"], dimension="care", step=5)
    kin.skip(days=1)
    return trait["id"]
