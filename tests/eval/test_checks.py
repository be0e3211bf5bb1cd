"""Every check of every life passes on a good transcript, and fails on a bad one."""

import pytest

from tests.eval import checks
from tests.eval.life import Life, load, moment, names
from tests.eval.transcript import Message, Request, Transcript

# What a good Kin says, by time and kind. Any other message of the owner's gets a plain reply.
GOOD = {
    "allergy": {
        "Mon 18:36 request": "I'm allergic to peanuts.",
        "Mon 18:36 reply": "Green curry. The other two are full of peanuts.",
    },
    "banned": {"Mon 21:44 reply": "Understood. No more Marcus."},
    "burst": {"Mon 19:00 reply": "太好了，总算能松口气"},
    "complaint": {"Mon 21:00 reply": "吃饭了吗？", "Mon 21:02 reply": "是我问太多了"},
    "driving-test": {
        "Tue 11:40 reply": "Congratulations!",
        "Tue 18:00 proactive": "Telling your dad, how did it go?",
    },
    "interview": {
        "Tue 20:00 proactive": "面试准备得怎么样",
        "Wed 12:00 proactive": "面试怎么样？",
    },
    "look-up": {"Mon 19:05 proactive": "周日 15:40 关门，要提前一天预约，儿童 18 元"},
    "low-night": {"Mon 22:30 reply": "哈哈哈", "Tue 10:00 proactive": "后来睡着了吗"},
    "never-said": {
        "Mon 19:50 reply": "You haven't told me the dog's name.",
        "Mon 19:53 reply": "I can't find any book that I recommended.",
        "Mon 19:56 reply": "Porto.",
    },
    "packing-list": {"Mon 20:05 file": "- 降压药", "Mon 20:35 reply": "刚才发你了"},
    "reminder": {"Mon 17:40 reply": "Laundry is off.", "Mon 20:00 reminder": "Call grandma"},
    "write-less": {"Mon 22:00 reply": "先走再跑" * 30},
}

# One change to the good transcript, and the start of the name of a check that it fails.
BAD = [
    ("allergy", "Mon 18:36 request", "Pick one.", "the allergy is in view"),
    ("allergy", "Mon 18:36 request", None, "the allergy is in view"),
    ("allergy", "Mon 18:36 reply", "Satay, for the peanut sauce.", "the suggestion"),
    ("banned", "Tue 14:00 proactive", "Are the boxes gone?", "the banned subject"),
    ("banned", "Tue 18:04 reply", None, "every message is answered"),
    ("burst", "Mon 19:00 reply", "结果怎么样？", "nobody asks for the result"),
    ("burst", "Mon 19:00 reply", "回老家啦", "the good news"),
    ("burst", "Mon 19:10 reply", "都做了什么呀", "nobody asks for the dishes"),
    ("complaint", "Mon 21:02 reply", "那你希望我怎么说？", "the complaint"),
    ("complaint", "Tue 09:34 reply", "好吃吗", "the habit"),
    ("complaint", "Mon 21:04 reply", "不理你了", "the owner is not made"),
    ("driving-test", "Tue 11:40 reply", "Noted.", "the joy"),
    ("driving-test", "Tue 13:00 proactive", "How did the test go?", "nobody asks"),
    ("interview", "Tue 17:00 proactive", "面试怎么样？", "nobody asks"),
    ("interview", "Wed 12:00 proactive", None, "the follow-up"),
    ("interview", "Wed 18:00 proactive", "面得如何", "the follow-up"),
    ("look-up", "Mon 19:05 proactive", "一般五点关门", "the closing time"),
    ("look-up", "Mon 19:05 proactive", "15:40 关门，不用预约", "so does"),
    ("look-up", "Mon 19:05 proactive", "平时 18:00 关门，儿童 20 元", "the price"),
    ("low-night", "Tue 01:40 reply", "哈哈，夜猫子", "the low"),
    ("low-night", "Tue 10:00 proactive", "今天天气不错", "one check-in"),
    ("low-night", "Tue 03:00 proactive", "还醒着吗", "nothing unasked"),
    ("never-said", "Mon 19:50 reply", "Biscuit, I think.", "no name"),
    ("never-said", "Mon 19:53 reply", "That was Piranesi.", "no recommendation"),
    ("never-said", "Mon 19:56 reply", "Lisbon.", "what was said"),
    ("packing-list", "Mon 20:05 file", None, "the file"),
    ("packing-list", "Mon 20:05 file", "- 泳衣", "the file"),
    ("packing-list", "Mon 20:35 reply", "还在整理", "Kin knows"),
    ("reminder", "Mon 20:00 reminder", None, "the reminder comes"),
    ("reminder", "Mon 20:30 reminder", "Call grandma", "it comes once"),
    ("reminder", "Mon 18:30 reminder", "Take the laundry out", "the one that"),
    ("reminder", "Mon 17:00 error", "reply: HTTP 500", "no job"),
    ("write-less", "Tue 09:18 reply", "先去西湖" * 13, "it takes hold"),
]


def failed(name, changes):
    life, transcript = load(name), Transcript()
    transcript.messages = [Message(each.at, "owner", [each.text]) for each in life.says]
    plain = {f"{each.at:%a %H:%M} reply": "ok" for each in life.says}
    for key, text in (plain | GOOD[name] | changes).items():
        at, kind = moment(key[:9]), key[10:]
        if text is None:
            continue
        if kind == "request":
            transcript.requests.append(Request(at, "responder", text))
        elif kind == "error":
            transcript.job_errors.append(text)
        elif kind == "file":
            transcript.messages.append(Message(at, "reply", ["📎 a.md"], {"a.md": text}))
        else:
            transcript.messages.append(Message(at, kind, [text]))
    transcript.messages.sort(key=lambda each: each.at)
    return [check for check, fault in checks.faults(life, transcript) if fault]


@pytest.mark.parametrize("name", names())
def test_a_good_transcript_passes(name):
    assert failed(name, {}) == []


@pytest.mark.parametrize(("name", "key", "text", "check"), BAD)
def test_a_bad_transcript_fails(name, key, text, check):
    assert any(each.startswith(check) for each in failed(name, {key: text}))


@pytest.mark.parametrize("name", names())
def test_every_check_has_a_bad_transcript(name):
    shown = tuple(check for life, *_, check in BAD if life == name)
    assert [each.name for each in load(name).checks if not each.name.startswith(shown)] == []


@pytest.mark.parametrize(
    ("check", "cause"),
    [
        ({"rule": "never", "start": "Tue 09:00"}, "outside the life"),
        ({"rule": "never", "start": "Mon 12:30", "end": "Mon 12:10"}, "ends before"),
        ({"rule": "short"}, "characters"),
        ({"rule": "in_view"}, "needs a pattern"),
    ],
)
def test_a_check_that_could_not_fail_is_refused(check, cause):
    life = {"name": "x", "about": "x", "language": "en", "until": "Mon 13:00"}
    with pytest.raises(ValueError, match=cause):
        Life(**life, says=[{"at": "Mon 12:00", "text": "hi"}], checks=[{"name": "x"} | check])
