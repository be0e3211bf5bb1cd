"""Reads a character card, V2 or V3, from JSON, a PNG or a CHARX, and finds its picture."""

import base64
import json
import struct
import zlib
from io import BytesIO
from typing import IO, Annotated, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, BeforeValidator, ConfigDict, FiniteFloat, ValidationError

from kind.errors import Invalid
from kind.limits import TOO_MANY_VALUES, has_too_many_values
from kind.records import describe

MAX_BYTES = 64 * 1024 * 1024

_PNG = b"\x89PNG\r\n\x1a\n"
_JPEG = b"\xff\xd8\xff"  # some sites save a CHARX as its portrait, with the ZIP appended
_ZIP, _ZIP_LISTING = b"PK\x03\x04", b"PK\x01\x02"
_CHUNKS = (b"ccv3", b"chara")  # the first that is there wins
_MAX_MEMBERS = 20_000
_MAX_MEMBER_BYTES = 32 * 1024 * 1024


def _listed(keys: object) -> object:
    return keys.split(",") if isinstance(keys, str) else keys or []


Keys = Annotated[list[str], BeforeValidator(_listed)]
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]


class _Lenient(BaseModel):
    model_config = ConfigDict(extra="allow", str_strip_whitespace=True, coerce_numbers_to_str=True)


class Entry(_Lenient):
    keys: Keys = []
    secondary_keys: Keys = []
    content: Text = ""
    enabled: bool | None = True
    constant: bool | None = False
    selective: bool | None = False
    case_sensitive: bool | None = False
    use_regex: bool | None = False
    insertion_order: FiniteFloat | None = None
    priority: FiniteFloat | None = None
    extensions: Any = None

    def extension(self, name: str) -> object:
        return self.extensions.get(name) if isinstance(self.extensions, dict) else None


class Book(_Lenient):
    entries: list[Entry] = []
    scan_depth: FiniteFloat | None = None
    token_budget: FiniteFloat | None = None


class _Asset(_Lenient):
    type: Text = ""
    name: Text = ""
    uri: Text = ""


class Card(_Lenient):
    name: str
    nickname: Text = ""
    description: Text = ""
    personality: Text = ""
    scenario: Text = ""
    system_prompt: Text = ""
    first_mes: Text = ""
    mes_example: Text = ""
    character_book: Book | None = None
    assets: list[_Asset] | None = None

    @property
    def icon(self) -> _Asset | None:
        icons = [each for each in self.assets or () if each.type == "icon"]
        return min(icons, key=lambda each: each.name != "main", default=None)


def read_limited(file: IO[bytes]) -> bytes:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Invalid(
            "the card is larger than the limit of 64 MiB", zh="角色卡超过了 64 MiB 的上限"
        )
    return content


def picture_of(card: Card, content: bytes) -> bytes | None:
    """Returns the card's picture, undecoded. One that a card only links to is never fetched."""
    scheme, _, path = (card.icon.uri if card.icon else "").partition("://")
    if content.startswith((_ZIP, _JPEG)) and scheme in ("embeded", "embedded"):  # the first is V3's
        return _unzipped(content, path)
    return content if content.startswith((_PNG, _JPEG)) else None


def read_card(content: bytes) -> Card:
    try:
        content = _json_in(content)
        if has_too_many_values(content):
            raise Invalid(
                f"the card is {TOO_MANY_VALUES}", zh="角色卡里的值超过了约 100,000 个的上限"
            )
        root: Any = json.loads(content)
    except UnicodeError:
        raise Invalid(
            "the card is not a PNG, a CHARX or UTF-8 text; save it as UTF-8",
            zh="角色卡不是 PNG 或 CHARX，也不是 UTF-8 文本；请另存为 UTF-8",
        ) from None
    except (RecursionError, ValueError) as error:
        raise Invalid(
            f"the card is not sound JSON: {error}", zh="角色卡的 JSON 损坏或不完整，请重新下载"
        ) from None
    if not isinstance(root, dict) or not root.keys() & {"data", "first_mes"}:
        raise Invalid(
            "this is not a character card: it has no `data`", zh="这不是角色卡：里面没有 `data`"
        )
    try:
        return Card.model_validate(root.get("data", root))
    except ValidationError as error:
        raise Invalid(
            f"the card is faulty: {describe(error)}", zh=f"角色卡有错：{describe(error, 'zh')}"
        ) from None


def _json_in(content: bytes) -> bytes:
    if content.startswith(_JPEG) and _ZIP not in content:
        raise Invalid(
            "the JPEG holds no card; chat apps strip it, so use the original file",
            zh="这张 JPEG 里没有角色卡；聊天软件会把它去掉，请用原始文件",
        )
    if content.startswith((_ZIP, _JPEG)):
        return _unzipped(content, "card.json")
    return _embedded(content) if content.startswith(_PNG) else content


def _unzipped(charx: bytes, name: str) -> bytes:
    if charx.count(_ZIP_LISTING) > _MAX_MEMBERS:  # zipfile would list them all before it reads one
        raise Invalid(
            f"the CHARX holds more than {_MAX_MEMBERS:,} files",
            zh=f"CHARX 里的文件超过了 {_MAX_MEMBERS:,} 个",
        )
    try:
        with ZipFile(BytesIO(charx)) as archive:
            member = archive.getinfo(name)
            # zipfile bounds what one read unpacks for these two alone.
            bounded = member.compress_type in (ZIP_STORED, ZIP_DEFLATED)
            if bounded and member.file_size <= _MAX_MEMBER_BYTES:
                with archive.open(member) as file:
                    return file.read(member.file_size)
    except KeyError:
        raise Invalid(
            f"the ZIP has no {name} at its top, so it is no CHARX card",
            zh=f"这个 ZIP 的最外层没有 {name}，不是 CHARX 角色卡",
        ) from None
    except (BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError):
        raise Invalid(
            "the CHARX is damaged or encrypted; download it again",
            zh="CHARX 文件损坏或加了密，请重新下载",
        ) from None
    raise Invalid(
        f"{name} unpacks past the limit of 32 MiB, or is packed in an unusual way",
        zh=f"{name} 解压后超过了 32 MiB 的上限，或者压缩方式不常见",
    )


def _embedded(png: bytes) -> bytes:
    texts, start = {}, len(_PNG)
    while start + 8 <= len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if not kind.isalpha():
            break
        if kind == b"tEXt":
            keyword, _, text = png[start + 8 : start + 8 + length].partition(b"\0")
            texts[keyword.lower()] = text
        start += length + 12  # with the length itself, the kind and a checksum
    for keyword in _CHUNKS:
        if keyword in texts:
            return base64.b64decode(texts[keyword] + b"==")
    raise Invalid(
        "the PNG holds no card; chat apps strip it, so use the original file",
        zh="这张 PNG 里没有角色卡；聊天软件会把它去掉，请用原始文件",
    )
