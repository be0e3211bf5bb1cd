"""Steps that the tests of contact share."""

from datetime import datetime
from itertools import count

from tests.support.fakes.model import SPEAK, WAIT

THREE = ["面包发起来了吗", "我查了查温度", "二十六度最合适"]
TOPICS = ["面包", "吉他", "台风", "小说", "跑步", "猫咪", "咖啡", "地铁", "月亮", "象棋"]


def at(clock):
    """A time in the week of the harness's start, such as "03 09:00", in the default zone."""
    return datetime.fromisoformat(f"2026-03-{clock}+08:00")


def send(*bubbles):
    return {"action": "send", "bubbles": bubbles}


def speak_when_able(briefing):
    return SPEAK if briefing["gate"]["sayable_desires"] else WAIT


def say_the_topic(briefing):
    return send(briefing["intent"]["topic"])


def a_new_desire(briefing, topic, **fields):
    return {
        "action": "create",
        "kind": "contact",
        "topic": topic,
        "content": topic,
        "strength": 70,
        "expires_at": "2026-06-01T00:00+08:00",
        "completion": "said",
        "reason": "it came to mind",
        "evidence_ids": [briefing["new"][0]["id"]],
    } | fields


def always_a_new_idea():
    """An appraisal that has something new to say every time."""
    numbers = count(1)
    return lambda briefing: SPEAK | {"desires": [a_new_desire(briefing, f"idea {next(numbers)}")]}


def settings_for(judge, model):
    """Settings for the rules, or for a model that says whatever it may."""
    model.defaults |= {"appraise": speak_when_able, "draft": say_the_topic}
    return model.settings if judge == "model" else ""


def urge(kin, topic="面包", **fields):
    """Gives Kin something to say and the will to say it, and does not wait for what follows."""
    evidence = kin.hear(f"说说{topic}", historical=True)
    desire_id = kin.want(topic, evidence, **fields)
    kin.feel(evidence, initiative=95)
    kin.tick()
    return desire_id


def draft_only(kin):
    """Runs a rig until a message waits in the outbox."""
    while kin.step("ticker") or kin.step("evaluator") or kin.step("responder"):
        pass


def states(message):
    return [bubble["state"] for bubble in message["bubbles"]]


def texts(kin, kind="proactive"):
    bubbles = (bubble for message in kin.messages(kind) for bubble in message["bubbles"])
    return [bubble["text"] for bubble in bubbles if bubble["state"] == "accepted"]


def sent_times(kin):
    return [datetime.fromisoformat(each["sent_at"]) for each in kin.messages() if each["sent_at"]]


def answered(model):
    return [[each["text"] for each in briefing["answer"]] for briefing in model.briefings["reply"]]
