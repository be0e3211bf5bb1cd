"""Reads public benchmarks into messages and questions. docs/dev/measurements.md credits them."""

import json
import re
from datetime import UTC, datetime, timedelta
from itertools import groupby, zip_longest
from random import Random
from typing import NamedTuple

_APART = timedelta(hours=1)


class Question(NamedTuple):
    query: str
    evidence: set


class Conversation(NamedTuple):
    name: str
    messages: list
    questions: list


def recall_of(question, found_ids):
    return len(question.evidence & set(found_ids[:10])) / len(question.evidence)


def locomo(folder):
    return [_locomo(path) for path in sorted((folder / "locomo").glob("*.json"))]


def _locomo(path):
    raw, messages = json.loads(path.read_text(encoding="utf-8")), []
    for session in (key for key in raw if re.fullmatch(r"session_\d+", key)):
        at = datetime.strptime(f"{raw[f'{session}_date_time']} Z", "%I:%M %p on %d %B, %Y %z")
        for turn in raw[session]:
            role = "owner" if turn["speaker"] == raw["speaker_a"] else "kin"
            text = f"{turn['text']} {turn.get('blip_caption', '')}".strip()
            messages.append(_message(turn["dia_id"], role, text, at) | {"speaker": turn["speaker"]})
    questions = [
        Question(each["question"], evidence)
        for each in raw["qa"]
        if each["category"] != 5 and (evidence := _turn_ids(each["evidence"]))
    ]
    return Conversation(path.stem, messages, questions)


def _turn_ids(evidence):
    """A few are written as `D8:6; D9:17`, `D:11:26` or `D30:05`."""
    found = re.findall(r"D:?(\d+):(\d+)", " ".join(evidence))
    return {f"D{int(session)}:{int(turn)}" for session, turn in found}


def madial(folder):
    memories = [m for line in _lines(folder / "madial/memory.jsonl") for m in line.values()]
    dialogues = _lines(folder / "madial/dialogue.jsonl")
    return [
        Conversation(
            f"user {user}",
            [_memory(each) for each in memories if each["user-id"] == user],
            [_turn(each) for each in dialogues if each["user-id"] == user],
        )
        for user in sorted({each["user-id"] for each in dialogues})
    ]


def _memory(memory):
    day = re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", memory["time"])
    at = datetime(*map(int, day.groups() if day else (2023, 1, 1)), 12, tzinfo=UTC)
    return _message(str(memory["id"]), "owner", memory["event"], at)


def _turn(dialogue):
    before = "".join(dialogue["dialogue"][: dialogue["test-turn"][0]])
    return Question(re.sub(r"<\w+>:?", "", before), set(map(str, dialogue["relevant-id"])))


def prefeval(folder):
    """Homes of one LoCoMo conversation, with a statement from each topic in a sitting of its own.

    A question's evidence is the statement itself.
    """
    pairs, chats, homes = _lines(folder / "prefeval/explicit.jsonl"), locomo(folder), []
    topics = [list(group) for _, group in groupby(pairs, key=lambda pair: pair["topic"])]
    for number, row in enumerate(zip_longest(*topics)):
        chat, row, random = chats[number % len(chats)], list(filter(None, row)), Random(number)
        times = sorted({datetime.fromisoformat(message["at"]) for message in chat.messages})
        planted = [
            _message(f"p{n}", "owner", pair["preference"], random.choice(times) - (n + 1) * _APART)
            for n, pair in enumerate(row)
        ]
        questions = [Question(pair["question"], {pair["preference"]}) for pair in row]
        messages = sorted([*chat.messages, *planted], key=lambda message: message["at"])
        homes.append(Conversation(chat.name, messages, questions))
    return homes


def crowded(folder, count=30_000):
    """The first LoCoMo conversation, among turns spliced from the others under its speakers."""
    first, *others = locomo(folder)
    names = {message["role"]: message["speaker"] for message in first.messages}
    turns = [message["text"] for each in others for message in each.messages]
    crowd = [each | {"speaker": names[each["role"]]} for each in history(turns, count)]
    return first._replace(messages=sorted(crowd + first.messages, key=lambda each: each["at"]))


def chat_turns(folder):
    """Chinese companion chat, and English chat between friends."""
    bank = json.loads((folder / "memorybank/memory_bank_cn.json").read_text(encoding="utf-8"))
    days = (day for user in bank.values() for day in user["history"].values())
    return {
        "zh": [turn[side] for day in days for turn in day for side in ("query", "response")],
        "en": [message["text"] for each in locomo(folder) for message in each.messages],
    }


def history(turns, count):
    """Sittings of 20 messages, each made of two real turns' halves so that few are alike."""
    random, start = Random(0), datetime(2016, 1, 1, tzinfo=UTC)
    apart = timedelta(days=3650) / (count / 20)
    for index in range(count):
        first, second = random.choices(turns, k=2)
        text = first[: len(first) // 2 + 1] + second[len(second) // 2 :]
        at = start + index // 20 * apart + timedelta(seconds=index % 20 * 5)
        yield _message(str(index), ("owner", "kin")[index % 2], text, at)


def _message(message_id, role, text, at):
    return {"id": message_id, "role": role, "text": text, "at": at.isoformat(), "historical": True}


def _lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]
