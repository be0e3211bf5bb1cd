"""A made-up evening of talk: an import, replies in bubbles and a reminder."""

from datetime import timedelta

from config.language import Phrase

_IMPORTED = [
    ("owner", Phrase("有点想养猫，又怕照顾不好", "I half want a cat, but I doubt I'd manage")),
    ("kin", Phrase("会这么想的人，多半照顾得好。", "People who worry about that usually do.")),
]
_TALK = [
    (
        Phrase("年糕把我的耳机线咬断了", "Mochi chewed through my headphone cable"),
        Phrase("啊，它没吞下去吧？", "Oh no. He didn't swallow any, did he?"),
        Phrase("线都收起来吧，小猫什么都想尝尝", "Best hide the rest. Kittens taste everything"),
    ),
    (
        Phrase("没有，好着呢。\n就是一脸无辜", "No, he's fine.\nJust looking very innocent"),
        Phrase("那就只能原谅它了", "Then you'll have to forgive him"),
    ),
]
_REMINDER = Phrase("给年糕买磨牙玩具", "Buy Mochi a chew toy")


def furnish(kin, model, language):
    long_ago = (kin.now() - timedelta(days=400)).isoformat()
    for role, text in _IMPORTED:
        kin.hear(text.say(language), role=role, at=long_ago, channel="wechat", historical=True)
    for said, *bubbles in _TALK:
        model.script("reply", {"bubbles": [each.say(language) for each in bubbles]})
        source_id = kin.chat(said.say(language))
        kin.live(step=timedelta(minutes=1), minutes=2)
    kin.call(
        "reminder.set",
        id=kin.new_id(),
        text=_REMINDER.say(language),
        at=(kin.now() + timedelta(minutes=20)).isoformat(),
        evidence_ids=[source_id],
    )
    kin.skip(minutes=20)
