from datetime import UTC, datetime

from kind.mind.chat_messages import chat_messages
from kind.mind.sources import Role, new_source

NOW = datetime(2026, 3, 2, tzinfo=UTC)


def talk(*lines):
    """Each line is "who: text", where anyone but the owner and Kin is a third party."""
    for seq, line in enumerate(lines):
        who, text = line.split(": ")
        role = Role.OWNER if who == "owner" else Role.KIN
        yield new_source(str(seq), role, text, NOW, seq=seq, speaker=None if who == role else who)


def test_messages_alternate_from_the_owner_to_the_message_asked():
    said = [
        *talk("kin: hi", "owner: a", "owner: b", "Mira: no", "kin: c", "owner: d", "kin: later")
    ]
    assert chat_messages(said, said[5]) == [
        {"role": "user", "content": "a\n\nb"},
        {"role": "assistant", "content": "c"},
        {"role": "user", "content": "d"},
    ]


def test_four_exchanges_are_kept_and_only_earlier_messages_are_cut():
    said = [*talk(*[f"owner: {'x' * 9000}", "kin: ok"] * 9)]
    lengths = [len(each["content"]) for each in chat_messages(said, said[-2])]
    assert lengths == [2001, 2] * 4 + [9000]
