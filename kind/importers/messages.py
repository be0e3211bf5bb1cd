"""Turns records into messages, with ids that are stable across later exports of the chat."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import sha256
from unicodedata import normalize
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from config.mistakes import Mistake
from kind.importers.dates import parse_time
from kind.importers.items import (
    Found,
    Given,
    Identity,
    Item,
    LeftOut,
    Raw,
    Skipped,
    Spoken,
    words_of,
)
from kind.importers.survey import Choices, Survey, person
from kind.protocol.memory import NewMessage
from kind.records import describe

_AMONG_PEOPLE = ("telegram", "wechat", "whatsapp")
_UNNAMED = "(unnamed)"


def messages(
    records: Iterable[Raw], choices: Choices, survey: Survey, zone: ZoneInfo
) -> Iterator[Item]:
    repeats: Counter[bytes] = Counter()
    for each in records:
        if isinstance(each, Skipped | LeftOut):
            yield each
        elif isinstance(each, Spoken) and not choices.takes(each):
            yield LeftOut("other chats")
        elif isinstance(each, Spoken) and not each.text.strip():
            yield LeftOut("messages without text, such as pictures")
        else:
            try:
                yield _build(each, survey, zone, repeats)
            except ValidationError as error:
                yield Skipped(each.place, describe(error), describe(error, "zh"))
            except Mistake as error:
                yield Skipped(each.place, str(error), error.zh)
            except (ValueError, OverflowError) as error:
                yield Skipped(each.place, str(error), "时间超出了能表示的范围")


def _build(each: Spoken | Given, survey: Survey, zone: ZoneInfo, repeats: Counter[bytes]) -> Found:
    """Validates a message as the daemon will, so that a bad one cannot fail its batch."""
    if isinstance(each, Given) and each.when is None:
        return Found(each.place, _validated(each.fields), zoneless=False)
    written = parse_time(each.when, survey.date_order)
    at = written if written.tzinfo else written.replace(tzinfo=zone)
    zoneless = not written.tzinfo
    if isinstance(each, Given):
        return Found(each.place, _validated(each.fields | {"at": at}), zoneless)
    role = each.role or ("owner" if person(each) in survey.owner else "kin")
    # With no name, a person's words would pass for Kin's own.
    unnamed = _UNNAMED if role == "kin" and each.channel in _AMONG_PEOPLE else None
    fields: dict[str, object] = {
        "id": _id(each, written, at, repeats),
        "role": role,
        "text": each.text,
        "at": at,
        "speaker": each.speaker or unnamed,
        "channel": each.channel,
        "thread": f"{each.channel}:{_digest(*each.thread).hex()}",
    }
    return Found(each.place, _validated(fields), zoneless, each.cleaned, each.model)


def _validated(fields: dict[str, object]) -> NewMessage:
    return NewMessage.model_validate(fields | {"historical": True})


def _id(spoken: Spoken, written: datetime, at: datetime, repeats: Counter[bytes]) -> str:
    """Derives a stable id. Any change here makes re-importing an old file add duplicates."""
    if spoken.identity is Identity.KEY:
        return f"{spoken.channel}:{_digest(*spoken.key).hex()}"
    as_written = spoken.identity is Identity.CLOCK and not written.tzinfo
    # Only the minute, since a spreadsheet drops seconds.
    minute = f"{written if as_written else at.astimezone(UTC):%Y%m%d%H%M}"
    digest = _digest(*spoken.key, minute, words_of(spoken.text))
    repeats[digest] += 1  # "ok" twice in a minute is two messages
    return f"{spoken.channel}:{digest.hex()}:{repeats[digest]}"


def _digest(*parts: object) -> bytes:
    joined = normalize("NFC", "\x1f".join(map(str, parts)))
    return sha256(joined.encode(errors="surrogatepass")).digest()[:16]
