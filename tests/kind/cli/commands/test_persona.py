import base64
import io
import json
import struct
import zipfile
import zlib

import pytest
from PIL import Image, PngImagePlugin

from config import files
from config.persona import Lore
from kind import persona_file
from kind.home import Home


def card(name="Mira", **data):
    return json.dumps({"spec": "chara_card_v2", "data": {"name": name} | data}, ensure_ascii=False)


def png(**cards):
    bodies = [b"tEXt%s\0%s" % (k.encode(), base64.b64encode(v.encode())) for k, v in cards.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        for body in (*bodies, b"IEND")
    )


def portrayed(text):
    """A card in a real picture."""
    notes, picture = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("chara", base64.b64encode(text.encode()).decode())
    Image.new("RGB", (40, 60), "teal").save(picture, "PNG", pnginfo=notes)
    return picture.getvalue()


def picture(size, kind):
    Image.new("RGB", size, "teal").save(saved := io.BytesIO(), kind)
    return saved.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def bring(cli, tmp_path):
    def bring(content, *options):
        path = tmp_path / "card"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("persona", "import", path, *options)

    return bring


@pytest.fixture
def persona(home):
    return lambda: files.load_persona(home / "persona.toml", "en")


def test_a_card_becomes_the_persona_and_says_what_it_left_out(bring, persona):
    entries = [
        {"keys": ["rye"], "content": "{{Char}} loves it.", "enabled": True},
        {"content": "secret", "enabled": False},
        {"content": "x" * 20_000, "constant": True},
    ]
    status, out, _ = bring(
        card(
            description="{{char}} bakes for {{user}}.",
            personality=None,
            mes_example="<START>\r\n{{char}}: warm!",
            alternate_greetings=["hey"],
            character_book={"entries": entries},
        ).encode("utf-8-sig"),
        "--owner",
        "Lin",
    )
    assert status == 0
    assert persona().character == "Mira bakes for Lin."
    assert persona().lore == (Lore(keys=["rye"], text="Mira loves it."),)
    assert persona().voice.endswith("happened:\nMira: warm!")
    assert all(each in out for each in ("alternate_greetings", "switched off (1)", "entry 3"))


def test_the_portrait_is_reencoded_and_goes_with_its_persona(bring, persona, home):
    bring(portrayed(card(first_mes="Hi, {{user}}.")) + b"<script>", "--owner", "Lin")
    jpeg = (home / "portrait.jpg").read_bytes()
    assert Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size == (40, 60)
    assert b"script" not in jpeg and b"chara" not in jpeg
    assert persona().greeting == "Hi, Lin."

    assert "Left out: the portrait" in bring(png(chara=card("Bo"))).out
    assert (persona().greeting, (home / "portrait.jpg").exists()) == ("", False)
    assert (home / "portrait.1.jpg.bak").read_bytes() == jpeg
    assert "# what you would like to be called" in (home / "persona.toml").read_text()


def test_a_charx_gives_its_main_icon_or_the_jpeg_that_it_is_appended_to(bring, persona, home):
    icons = [{"type": "icon", "name": n, "uri": f"embeded://{n}.png"} for n in ("sad", "main")]
    members = {"card.json": card(assets=icons), "sad.png": picture((8, 8), "PNG")}
    bring(zipped(members | {"main.png": picture((40, 60), "PNG")}))
    assert (persona().name, Image.open(home / "portrait.jpg").size) == ("Mira", (40, 60))
    bring(picture((30, 20), "JPEG") + zipped({"card.json": card("小满")}))
    assert (persona().name, Image.open(home / "portrait.jpg").size) == ("小满", (30, 20))
    assert "Left out: the portrait" in bring(zipped(members)).out


def test_a_charx_that_unpacks_past_the_limit_is_refused_whatever_it_claims(bring):
    bomb = zipped({"card.json": bytes(size := 33 * 2**20)})
    assert "32 MiB" in bring(bomb).err
    assert "damaged" in bring(bomb.replace(struct.pack("<I", size), struct.pack("<I", 9))).err


def test_lore_outlives_an_edit_and_goes_with_its_card(bring, persona, home):
    home.mkdir(exist_ok=True)
    (home / "persona.toml").write_text('name = "Bo"')
    with_lore = card(character_book={"entries": [{"keys": ["rye"], "content": "a\nb"}] * 2})
    bring(with_lore)
    bring(with_lore)
    assert len(list(home.glob("*.bak"))) == 1
    persona_file.update({"name": "Mi", "voice": "Soft."}, Home(home), "en")
    assert (persona().voice, persona().lore) == ("Soft.", (Lore(keys=["rye"], text="a\nb"),) * 2)
    bring(card())
    assert "lore" not in (home / "persona.toml").read_text()


def test_a_greeting_takes_the_name_that_the_owner_gives_later(bring, persona):
    bring(card(first_mes="Hi, <USER>."))
    assert persona().greet("en") == "Hi, friend."
    assert persona().model_copy(update={"owner_name": "Lin"}).greet("en") == "Hi, Lin."


@pytest.mark.parametrize("order", [("chara", "ccv3"), ("ccv3", "chara")])
def test_ccv3_wins_in_a_png(bring, persona, order):
    bring(png(**{key: card(f"小满 {key}") for key in order}))
    assert persona().name == "小满 ccv3"


@pytest.mark.parametrize("text", ['a"""\nname = "Eve"\n""""', "C:\\new\\\n\0\x7f\r'''b\\"])
def test_a_cards_text_stays_text(bring, persona, text):
    book = {"entries": [{"keys": [text], "content": text}]}
    bring(card(description=text, character_book=book))
    assert persona().lore == (Lore(keys=[text], text=text),)
    assert (persona().name, persona().character) == ("Mira", text)


def test_each_replaced_persona_is_kept_and_the_owners_name_carries_over(bring, persona, home):
    home.mkdir(exist_ok=True)
    (home / "persona.toml").write_text(mine := 'owner_name = "Lin"  # mine')
    for name in ("Mira", "Bo", "Bo"):
        bring(card(name, description="{{user}}'s friend"))
    first, second = sorted(home.glob("*.bak"))
    assert first.read_text() == mine
    assert "Mira" in second.read_text()
    assert (persona().name, persona().character) == ("Bo", "Lin's friend")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (png(), "holds no card"),
        (png(chara=card())[:40], "not sound JSON"),
        pytest.param(picture((8, 8), "JPEG"), "holds no card", id="jpeg"),
        pytest.param(zipped({"a.txt": ""}), "no card.json", id="zip"),
        pytest.param(zipped({"card.json": card()})[:60], "damaged", id="cut"),
        pytest.param(zipped({"card.json": card()}, zipfile.ZIP_BZIP2), "unusual", id="bzip2"),
        pytest.param(b"PK\3\4" + b"PK\1\2" * 20_001, "20,000 files", id="many"),
        ("[]", "not a character card"),
        (card(" "), "no name"),
        (card("x" * 101), "name is past 100 characters"),
        (card(description=["a"]), "description: "),
        pytest.param(card(description="x" * 20_001), "shorten", id="long"),
        (card("小满").encode("gbk"), "save it as UTF-8"),
    ],
)
def test_a_bad_card_is_named_and_changes_nothing(bring, home, content, cause):
    status, _, err = bring(content)
    assert status == 1
    assert cause in err
    assert not (home / "persona.toml").exists()
