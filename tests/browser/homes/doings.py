"""A plan, an exploration, a work in two versions, a task and a reminder."""

import json
import sys
from datetime import timedelta

from tests.support.fakes.model import WAIT

WORDS = {
    "zh": {
        "said": "想给年糕做一份照顾手册。它怎么总睡在键盘上？",
        "plan": "给年糕做一份照顾手册",
        "steps": ("查查橘猫一天该吃多少", "写成一页手册", "请你给年糕称一次体重"),
        "question": "猫为什么爱睡在键盘上？",
        "found": ("猫喜欢暖和的地方，而电脑正好在散热", "键盘上有你的气味，也最能引起你的注意"),
        "open": "旁边放个加热垫会有用吗？",
        "work": "年糕的喂食表",
        "task": "整理入职要带的材料",
        "reminder": "给年糕添猫粮",
        "why": "你问起过",
    },
    "en": {
        "said": "I'd like a care guide for Mochi. Why is she always asleep on my keyboard?",
        "plan": "A care guide for Mochi",
        "steps": ("Find out how much a cat should eat", "Write it up", "Ask you to weigh Mochi"),
        "question": "Why do cats sleep on keyboards?",
        "found": ("Cats seek warmth, and a laptop gives it off", "The keys carry your scent"),
        "open": "Would a heated mat beside it help?",
        "work": "Mochi's feeding chart",
        "task": "List the papers for your first day",
        "reminder": "Fill Mochi's bowl",
        "why": "You asked about it",
    },
}
SOURCE = "https://example.org/cats/warmth"
_PROGRAM = """
import json, sys
asked = str(json.load(sys.stdin))
print(json.dumps(next(found for key, found in json.loads(sys.argv[1]).items() if key in asked)))
"""


def result(words, source=SOURCE):
    first, second = words["found"]
    findings = [{"text": first, "sources": [source]}, {"text": second, "sources": []}]
    return {"findings": findings, "open_questions": [words["open"]]}


def settings(_model):
    """An executor that answers in the language that it is asked in."""
    results = json.dumps({WORDS[each]["question"]: result(WORDS[each]) for each in WORDS})
    command = json.dumps([sys.executable, "-c", _PROGRAM, results])
    return f'[explore]\nexecutors = ["command"]\ncommand = {command}\n'


def explore_when_able(briefing):
    for each in briefing.get("desires", ()):
        if (each["kind"], each["state"]) == ("explore", "wanted"):
            why = {"reason": "curious", "desire_id": each["desire_id"]}
            return {"decision": {"action": "explore"} | why}
    return WAIT


def furnish(kin, model, language):
    fill(kin, model, WORDS[language])


def fill(kin, model, words):
    model.defaults.setdefault("plan", {"plans": []})
    said = kin.hear(words["said"])
    _explore(kin, model, words, said)
    _make(kin, words, said)
    tomorrow = (kin.now() + timedelta(days=1)).replace(minute=0, second=0).isoformat()
    steps = [
        {"kind": kind, "content": content, "completion": content, "opens_at": tomorrow}
        for kind, content in zip(("explore", "create", "owner"), words["steps"], strict=True)
    ]
    steps[1] |= {"after": [1], "opens_at": None}
    cited = {"evidence_ids": [said]}
    kin.call("plan.create", title=words["plan"], steps=steps, reason=words["why"], **cited)
    model.defaults["review"] = {"verdict": "keep", "version": 1, "reason": words["why"]}
    kin.call("task.open", id="papers", title=words["task"], **cited)
    kin.call(
        "reminder.set", id="bowl", text=words["reminder"], at=tomorrow, repeat="daily", **cited
    )
    kin.settle()


def _explore(kin, model, words, said):
    usual = model.defaults["appraise"]
    later = {"action": "keep", "reason": words["why"]}
    model.defaults |= {"appraise": explore_when_able, "weigh a result": later}
    kin.want(words["question"], said, kind="explore", reason=words["why"])
    kin.feel(said, curiosity=95)
    kin.live(timedelta(minutes=5), minutes=20)
    model.defaults["appraise"] = usual
    told = kin.hear(words["found"][0], role="kin")
    finding = kin.call("exploration.list")["explorations"][-1]["findings"][0]
    kin.call("share.record", finding_id=finding["id"], source_id=told)


def _make(kin, words, said):
    file, work_id = kin.home.path.parent / "mochi.md", None
    for grams in (50, 45):
        file.write_text(f"{grams} g")
        made = {"title": words["work"], "revises": work_id, "evidence_ids": [said]}
        work_id = kin.call("work.register", id=f"chart-{grams}", path=str(file), **made)["id"]
    kin.call("work.delivered", work_id=work_id, channel="telegram", platform_id="41")
