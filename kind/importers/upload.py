"""Sends parsed messages to the daemon, in batches that fit the socket's limits."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from config.language import Phrase
from kind.client import Client, KinError
from kind.importers.items import Found, Item, LeftOut, Relayed, Skipped
from kind.importers.wording import place_name
from kind.protocol.memory import MAX_BATCH
from kind.protocol.method import MAX_LINE_BYTES

# Half a line, which leaves ample room for the envelope and the spaces in the client's JSON.
_BATCH_BYTES = MAX_LINE_BYTES // 2
_CLASH = Phrase(
    "已有一条 id 相同、内容不同的消息，保留原来的；可以用 `kin correct` 修改",
    "a message with other text has this id, and stays; `kin correct` can change it",
)


@dataclass
class Tally:
    added: int = 0
    duplicates: int = 0
    relayed: int = 0  # those of the duplicates that went through the chat endpoint
    skipped: int = 0
    zoneless: int = 0
    left_out: Counter[str] = field(default_factory=Counter)


def upload(items: Iterable[Item], kin: Client, report: Callable[[Skipped], None]) -> Tally:
    tally = Tally()

    def skip(skipped: Skipped) -> None:
        tally.skipped += 1
        report(skipped)

    def valid() -> Iterator[Found]:
        for each in items:
            if isinstance(each, Skipped):
                skip(each)
            elif isinstance(each, LeftOut):
                tally.left_out[each.cause] += 1
            elif isinstance(each, Relayed):
                tally.duplicates += 1
                tally.relayed += 1
            else:
                tally.zoneless += each.zoneless
                yield each

    def count(batch: list[Found], sent: Future[Any]) -> None:
        try:
            result = sent.result()
        except KinError as error:
            place = place_name(batch[0].place, "zh")
            raise KinError(
                f"stopped at {batch[0].place}: {error}; it is safe to repeat",
                zh=f"停在了{place}：{error.say('zh')}；再导入一次是安全的",
            ) from None
        conflicts = set(result["conflicts"])
        clashing = [each for each in batch if each.message.id in conflicts and not each.cleaned]
        for each in clashing:
            skip(Skipped(each.place, _CLASH.en, _CLASH.zh))
        tally.added += result["added"]
        tally.duplicates += result["duplicates"] - len(clashing)

    # The next batch is read while the daemon saves this one.
    with ThreadPoolExecutor(1) as sender:
        in_flight = None
        for batch in _batches(valid()):
            messages = [each.message.model_dump(mode="json") for each in batch]
            if in_flight:
                count(*in_flight)
            in_flight = batch, sender.submit(kin.call, "message.add_many", messages=messages)
        if in_flight:
            count(*in_flight)
    return tally


def _batches(found: Iterable[Found]) -> Iterator[list[Found]]:
    """Yields batches with one text for each id, so a conflict can be traced to its place."""
    batch: list[Found] = []
    texts: dict[str, str] = {}
    total = 0
    for each in found:
        message = each.message
        size = len(message.model_dump_json().encode())
        clashes = texts.get(message.id, message.text) != message.text
        if clashes or len(batch) == MAX_BATCH or total + size > _BATCH_BYTES:
            yield batch
            batch, texts, total = [], {}, 0
        batch.append(each)
        texts[message.id] = message.text
        total += size
    if batch:
        yield batch
