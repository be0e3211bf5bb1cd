"""Every importer, given spoilt files and files past its limits."""

import base64
import io
import json
import struct
import zipfile
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from random import Random

import pytest

from kind.client import Invalid, KinError
from kind.importers import bond
from kind.importers.card_persona import persona_of
from kind.importers.cards import read_card
from kind.importers.streams import TextFile
from kind.persona_file import with_persona
from tests.chaos.aftermath import assert_sound, assert_unharmed
from tests.chaos.bounds import cap_daemon
from tests.chaos.mutation import spoil_bytes, spoil_value
from tests.kind.importers import samples
from tests.kind.importers.samples import chat, conversation, post, turn

MIB = 1024**2
PNG = b"\x89PNG\r\n\x1a\n"
CHATGPT = [conversation("rye", turn("user", "hello"), turn("assistant", "hi", {"text": "there"}))]
TELEGRAM = chat("Mira", post(1, "Lin", "hello"), post(2, "Mira", ["hi ", {"text": "there"}]))
ACCOUNT = {"personal_information": {"user_id": 1}, "chats": {"list": [TELEGRAM]}}
TAVERN = [json.loads(line) for line in samples.tavern({"mes": "hi"}).splitlines()]
LINES = [{"id": n, "role": "owner", "text": "hi", "at": "2024-01-31 12:00"} for n in "ab"]
LORE = {"entries": [{"keys": ["rye"], "content": "{{char}} bakes", "enabled": True}]}
CARD = {"data": {"name": "Mira", "description": "{{user}}'s friend", "character_book": LORE}}
STATS = {"tasksDone": 3, "activeMs": 1000, "firstSeenAt": samples.NOON * 1000}
BOND = {"xp": 120, "stats": STATS, "titles": ["a"], "memory": ["b"], "updatedAt": "2024-02-01"}


def listed(value):
    return value if isinstance(value, list) else [value]


def as_json(value):
    return json.dumps(value).encode()


def as_lines(values):
    return b"\n".join(map(as_json, listed(values)))


def as_zip(value):
    return samples.zipped({"conversations.json": as_json(value)})


def as_png(value):
    body = b"chara\0" + base64.b64encode(as_json(value))
    return PNG + struct.pack(">I4s", len(body), b"tEXt") + body + bytes(4)


def as_csv(table):
    rows = (",".join(map(str, listed(row))) for row in listed(table))
    return "\n".join(rows).encode(errors="replace")


def cells(text):
    return [line.split(",") for line in text.splitlines()]


def read_chat(data):
    return samples.read(data, "Lin") if b"Lin" in data else samples.read(data, "阿林")


def read_persona(data):
    return with_persona("", persona_of(read_card(data), "", "en")[0]).encode()


def read_bond(data):
    file = TextFile(io.BytesIO(data))
    return bond.recognises(file.head()) and bond.read(file, UTC, None).model_dump_json()


FORMATS = {
    "ChatGPT": (CHATGPT, as_json, read_chat),
    "ChatGPT's ZIP": (CHATGPT, as_zip, read_chat),
    "Telegram": (TELEGRAM, as_json, read_chat),
    "Telegram's account": (ACCOUNT, as_json, read_chat),
    "SillyTavern": (TAVERN, as_lines, read_chat),
    "JSON Lines": (LINES, as_lines, read_chat),
    "WeChat, older": (cells(samples.OLDER), as_csv, read_chat),
    "WeChat, newer": (cells(samples.NEWER), as_csv, read_chat),
    "PyWxDump": (cells(samples.PYWXDUMP), as_csv, read_chat),
    "WeFlow": (samples.weflow(), as_json, read_chat),
    "WhatsApp": (cells(samples.WHATSAPP), as_csv, read_chat),
    "Claude": ([samples.claude_chat("Bread", {"text": "好"}, {"text": "嗯"})], as_zip, read_chat),
    "card": (CARD, as_json, read_persona),
    "card in a PNG": (CARD, as_png, read_persona),
    "state.json": (BOND, as_json, read_bond),
}


def spoilt(value, write, random):
    if random.random() < 0.5:
        return spoil_bytes(write(value), random)
    return write(spoil_value(value, random))


@pytest.mark.parametrize("name", FORMATS)
def test_a_spoilt_file_is_read_or_refused_with_a_cause(name, size, seed):
    (value, write, read), random = FORMATS[name], Random(seed)
    assert read(write(value))
    for _ in range(size.files):
        data = spoilt(value, write, random)
        try:
            with suppress(Invalid):
                read(data)
        except Exception as error:
            raise AssertionError(data[:2000]) from error


def test_a_spoilt_export_is_taken_or_refused_with_a_cause(daemon, size, seed):
    kin, random = daemon(), Random(seed)
    kin.chat("今天下午三点面试，好紧张")
    export = Path(kin.call("archive.export")["path"])
    records = [json.loads(line) for line in export.read_bytes().splitlines()]
    cap_daemon(kin.process.pid)
    header = as_json(records[0]) + b"\n"
    past_limits = [b"[" * 100_000, b"x" * (70 * MIB), b"[%s]" % (b"{}," * 10 * MIB)]
    files = [spoilt(records, as_lines, random) for _ in range(size.files // 20)]
    for data in (*files, *(header + each for each in past_limits)):
        export.write_bytes(data)
        try:
            kin.call("archive.import", name=export.name)
        except KinError as error:
            assert isinstance(error, Invalid), kin.home.log.read_text()
    kin.settle()
    assert_unharmed(kin)
    assert_sound(kin.home.database)


def bomb(method=zipfile.ZIP_DEFLATED, **claims):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        archive.writestr("conversations.json", b" " * (20 * MIB))
        for name, value in claims.items():
            setattr(archive.infolist()[0], name, value)
    return content.getvalue()


CHAT, PERSONA = ("import", "--dry-run"), ("persona", "import")
MAPPING = b'[{"mapping": '
ECHO = {"name": "a", "nickname": "x" * MIB, "description": "{{char}}" * 10_000}
PAST_LIMITS = {
    "ZIP bomb": (CHAT, bomb, "200 times"),
    "ZIP bomb that lies": (CHAT, lambda: bomb(compress_size=MIB), "200 times"),
    "bzip2 bomb that lies": (CHAT, lambda: bomb(zipfile.ZIP_BZIP2, file_size=9), "packed"),
    "endless line": (CHAT, lambda: b'{"id": "' + b"x" * (70 * MIB), "64 MiB"),
    "endless string": (CHAT, lambda: MAPPING + b'"' + b"x" * (70 * MIB), "64 MiB"),
    "endless nesting": (CHAT, lambda: MAPPING + b"[" * (60 * MIB), "nested too deeply"),
    "endless list": (CHAT, lambda: MAPPING + b"[" + b"{}," * (20 * MIB), "values"),
    "endless number": (CHAT, lambda: MAPPING + b"9" * MIB + b"}]", "number"),
    "endless row": (CHAT, lambda: samples.NEWER.encode() + b"," * (60 * MIB), "8 MiB"),
    "endless state.json": (CHAT, lambda: b'{"xp": 1' + b"\n" * (2 * MIB), "1 MiB"),
    "huge PNG chunk": (PERSONA, lambda: PNG + b"\xff\xff\xff\xfftEXt" + bytes(70 * MIB), "64 MiB"),
    "card of many values": (PERSONA, lambda: b'{"data": [' + b"{}," * (20 * MIB), "values"),
    "card that multiplies": (PERSONA, lambda: as_json({"data": ECHO}), "name"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_a_file_past_the_limits_is_refused_under_a_memory_cap(name, run, home):
    command, content, cause = PAST_LIMITS[name]
    (path := home.with_name("file")).write_bytes(content())
    status, said = run(*command, path)
    assert (status, cause in said) == (1, True), said
