"""An evening's talk that leaves feelings, concerns, a request, desires and stances."""

from datetime import timedelta

WORDS = {
    "packing": (
        "周六搬家，东西还没开始收，有点慌",
        "I move on Saturday and haven't packed a thing",
    ),
    "box": ("年糕钻进纸箱不肯出来，笑死我了", "Mochi has claimed a box and won't come out"),
    "move": ("周六搬家，东西还没收好", "The move on Saturday, with nothing packed"),
    "photo": ("想看看年糕在新家的样子", "How Mochi will take to the new flat"),
    "ask": ("拍一张年糕在新家的照片", "send a photo of Mochi in the new flat"),
    "cats": ("给年糕留一个纸箱", "saving a box for Mochi"),
    "intent": ("轻松一点，陪着把箱子收完", "Keep it light, and keep them company as they pack"),
    "choice": ("先不提新工作，让搬家过去", "Leave the new job until the move is over"),
    "reason": ("对方说起了搬家", "They spoke of the move"),
}


def furnish(kin, model, language):
    words = {key: pair[language == "en"] for key, pair in WORDS.items()}

    def command(method, evidence, **fields):
        cited = {"evidence_ids": [evidence], "reason": words["reason"]}
        key = "event" if method == "affect.record" else "request"
        return kin.call(method, **{key: {"command_id": kin.new_id()} | cited | fields})

    def concern(key, evidence, **fields):
        sure = {"action": "create", "basis": "explicit", "confidence": 0.9}
        named = {"key": key, "content": words[key], "topic": words[key]}
        command("concern.manage", evidence, **sure, **named, **fields)

    packing = kin.hear(words["packing"], historical=True)
    command("affect.record", packing, values={"worry": 52, "care": 86, "solitude": 18})
    due_at = (kin.now() + timedelta(days=5)).isoformat()
    concern("move", packing, kind="care", intensity=68, due_at=due_at)
    kin.skip(hours=14)

    box = kin.hear(words["box"], historical=True)
    values = {"mood": 88, "playfulness": 84, "anticipation": 66, "closeness": 82, "initiative": 48}
    drive = {"initiative": {"target": 75, "half_life_minutes": 180}}
    command("affect.record", box, values=values, motivations=drive)
    request = dict.fromkeys(("action", "reason", "completion"), words["ask"]) | {"kind": "photo"}
    concern("photo", box, kind="curiosity", intensity=45, owner_request=request)
    kin.want(words["cats"], box, hours=72, strength=62, reason=words["reason"])
    kin.skip(minutes=40)
    command("intent.state", box, text=words["intent"])
    command("choice.state", packing, text=words["choice"], rests_on=[packing])
