"""Chats that overlap in time stay apart."""

from datetime import timedelta

from actors.services.memory import continuity, manifest
from kind.mind.sources import source_id

_CHATS = [
    ("mum", "Mum", "Shall I make the crumble?"),
    ("work", None, "No, absolutely not"),
    ("work", "Priya", "Then we ship on Friday"),
    ("mum", None, "Yes please, with custard"),
]


def overlapping(kin):
    start = kin.now() - timedelta(hours=1)
    messages = [
        {"id": text, "role": "kin" if speaker else "owner", "text": text, "speaker": speaker}
        | {"thread": thread, "at": (start + timedelta(minutes=n)).isoformat()}
        for n, (thread, speaker, text) in enumerate(_CHATS)
    ]
    kin.call("message.add_many", messages=messages)
    kin.live(minutes=2)
    return kin


def test_a_message_is_read_and_ranked_with_its_own_chat(rig):
    kin = overlapping(rig())
    read = kin.call("source.read", source_id=source_id(_CHATS[0][2]))
    assert [each["text"] for each in read["after"]] == ["Yes please, with custard"]
    hits = kin.call("recall", query="crumble")["hits"]
    assert [(each["thread"], each["text"]) for each in hits] == [
        ("mum", "Shall I make the crumble?"),
        ("mum", "Yes please, with custard"),
    ]


def test_a_thread_is_no_part_of_the_live_talk(rig):
    kin = overlapping(rig())
    assert kin.store.sources.conversation(kin.world.now(), 10) == []
    assert kin.store.sources.last_heard() is None


def test_rules_make_a_sitting_of_each_chat(rig):
    sittings = [n for n in overlapping(rig()).store.knowledge.nodes.all() if n.kind == "sitting"]
    assert [set(each.evidence_ids) for each in sittings] == [
        {source_id(text) for thread, _, text in _CHATS if thread == name}
        for name in ("mum", "work")
    ]


def test_a_model_reads_each_chat_alone_with_friends_by_name(rig, model):
    kin = overlapping(rig(model.settings))
    kin.call("consolidation.begin")
    kin.settle()
    read = model.briefings["consolidate"]
    assert [[each.get("name", each["from"]) for each in batch["new"]] for batch in read] == [
        ["Mum", "owner"],
        ["owner", "Priya"],
    ]
    assert not any(batch.get("earlier") for batch in read)


def test_importing_again_replaces_only_a_guessed_thread(rig):
    kin = rig()
    for threads in (("guessed:wechat:1", "work"), ("mum", "other")):
        messages = [
            {"id": str(n), "role": "owner", "text": "hi", "thread": thread}
            for n, thread in enumerate(threads)
        ]
        kin.call("message.add_many", messages=messages)
    assert [each.thread for each in kin.store.sources.page(0, 9)] == ["mum", "work"]


def test_the_history_gives_one_chat_or_the_live_talk_or_all(rig):
    kin = overlapping(rig())
    kin.hear("I'm home")

    def read(**asked):
        return [line["text"] for line in kin.call("chat.history", **asked)["lines"]]

    assert read(thread="mum") == ["Shall I make the crumble?", "Yes please, with custard"]
    assert read(thread="") == ["I'm home"]
    assert read() == [*(text for *_, text in _CHATS), "I'm home"]


def test_a_friend_is_not_taken_for_kin_in_the_manifest(rig):
    kin = rig()
    asks = {"id": "1", "role": "kin", "speaker": "Mum", "text": "Shall I make the crumble?"}
    kin.call("message.add", **asks, historical=True)
    read = manifest.read([], kin.world)
    assert [(each.kind, each.name) for each in read.exchanges] == [("named", "Mum")]
    assert read.awaiting == []


def test_a_friend_who_is_quoted_is_not_taken_for_kin(rig, model):
    kin = overlapping(rig(model.settings))
    kin.call("chat.send", id="q", text="Who wrote this?", reply_to=source_id(_CHATS[0][2]))
    kin.settle()
    quoted = model.briefings["reply"][-1]["answer"][0]["in_reply_to"]
    assert quoted == {"from": "named", "name": "Mum", "text": "Shall I make the crumble?"}


def test_a_first_chat_goes_on_from_kins_own_log_and_no_other(rig):
    kin = rig()
    start = kin.now() - timedelta(days=1)
    logs = [("sillytavern:a", "Kin"), ("sillytavern:b", "Dragon"), ("wechat:c", "Kin")]
    messages = [
        {"id": thread, "role": "kin", "speaker": speaker, "text": thread, "thread": thread}
        | {"at": (start + timedelta(hours=n)).isoformat()}
        for n, (thread, speaker) in enumerate(logs)
    ]
    kin.call("message.add_many", messages=messages)
    kin.hear("Where were we?")
    assert [(each.author, each.text) for each in continuity.window(kin.world).messages] == [
        ({"from": "kin"}, "sillytavern:a"),
        ({"from": "owner"}, "Where were we?"),
    ]
