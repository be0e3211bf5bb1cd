"""The people and events around the interview."""

from tests.support.fakes.claims import citing_all, learn

WORDS = {
    "zh": (
        "老王内推我去面试，小林陪我练了两晚。下周入职，得给年糕买个喂食器",
        ("老王", "以前的同事", "小林", "面试", "模拟面试", "下周入职", "给年糕买喂食器", "换工作"),
        ("内推", "白天家里没人了", "老王内推，小林陪着练了两晚，面试通过，下周入职。"),
    ),
    "en": (
        "Wang referred me for the interview, and Lin helped me practise. I start next week, "
        "so Mochi needs a feeder",
        (
            "Wang",
            "a former colleague",
            "Lin",
            "The interview",
            "Practice runs",
            "First day",
            "A feeder for Mochi",
            "A new job",
        ),
        ("referred you", "nobody will be home", "Wang's referral and Lin's help led to a new job."),
    ),
}


def edge(from_id, relation, to_id, **fields):
    return {"from_id": from_id, "relation": relation, "to_id": to_id} | fields


def furnish(kin, model, language):
    said, names, (referred, hunch, summary) = WORDS[language]
    wang, note, lin, interview, practice, start, feeder, volume = names
    events = {"practice": practice, "start": start, "feeder": feeder, "interview": interview}
    answer = citing_all(
        people=[{"id": "wang", "name": wang, "note": note}, {"id": "lin", "name": lin}],
        events=[{"id": key, "name": name} for key, name in events.items()],
        volumes=[{"id": "job", "name": volume, "events": ["interview", "start"]}],
        edges=[
            edge("wang", "took_part", "interview", label=referred),
            edge("lin", "took_part", "practice"),
            edge("practice", "led_to", "interview"),
            edge("interview", "led_to", "start"),
            edge("start", "related", "feeder", kind="association", label=hunch),
        ],
    )
    kin.skip(minutes=11)  # so that the answer is not spent on an earlier talk
    usual, model.defaults["summarise"] = model.defaults["summarise"], {"summary": summary}
    source_id = learn(kin, model, said, answer)
    model.defaults["summarise"] = usual
    return source_id
