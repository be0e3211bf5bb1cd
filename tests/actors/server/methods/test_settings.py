import pytest

from config import files
from kind.client import KinError

TEMPLATE = files.template("kin.toml")


def test_a_change_keeps_the_comments_and_applies_at_once(rig):
    kin = rig(TEMPLATE)
    wanted = {"language": "en", "timezone": "Europe/Paris", "daily_tokens": 9_000}
    assert wanted.items() <= kin.call("settings.change", **wanted).items()
    status = kin.call("status")
    assert (status["timezone"], status["budget"]["daily_tokens"]) == ("Europe/Paris", 9_000)
    text = kin.home.settings.read_text()
    assert [line for line in TEMPLATE.splitlines() if "#" in line and line not in text] == []


def test_a_top_level_key_is_added_above_the_tables(rig):
    kin = rig("[contact]\ndaily_limit = 2\n")
    assert kin.call("settings.change", language="en")["language"] == "en"
    assert kin.call("status")["settings_error"] is None


def test_a_bad_zone_or_a_broken_file_changes_nothing(rig):
    kin = rig(TEMPLATE)
    for zone in ("Mars/Base", "../../etc/passwd", "Asia"):
        with pytest.raises(KinError, match="not a time zone"):
            kin.call("settings.change", language="en", timezone=zone)
    assert kin.call("settings.read")["language"] == "zh"
    kin.home.settings.write_text("language = ")
    with pytest.raises(KinError, match=r"kin\.toml"):
        kin.call("settings.change", language="en")
    assert kin.home.settings.read_text() == "language = "


def test_the_persona_follows_the_language_until_the_owner_has_touched_it(rig):
    kin, english = rig(), files.template("persona.en.toml")
    kin.home.persona.write_text(files.template("persona.zh.toml"))
    kin.call("settings.change", language="en")
    assert kin.home.persona.read_text() == english
    kin.home.persona.write_text(f"# mine\n{english}")
    kin.call("settings.change", language="zh")
    assert kin.home.persona.read_text() == f"# mine\n{english}"


def test_a_new_home_takes_the_browser_s_language_once_and_is_guided_until_the_end(rig):
    kin = rig()
    assert kin.call("guide.begin", language="en")["due"]
    assert kin.call("guide.begin", language="zh")["due"]
    assert kin.call("status")["language"] == "en"
    kin.call("guide.end")
    assert not kin.call("guide.begin")["due"]


@pytest.mark.parametrize(
    ("settings", "use"),
    [
        ("", lambda kin: kin.hear("你好")),
        ("", lambda kin: kin.home.persona.write_text('name = "小雨"')),
        ('[model]\nname = "m"', None),
        ('contact.channel = "telegram"\n[channels.telegram]', None),
    ],
)
def test_a_home_in_use_is_neither_guided_nor_changed(rig, settings, use):
    kin = rig(settings)
    if use:
        use(kin)
    assert not kin.call("guide.begin", language="en")["due"]
    assert kin.call("status")["language"] == "zh"
