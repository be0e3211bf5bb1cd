"""The figure's settings, skins and looks."""

from typing import get_args

import pytest

from actors.server.dashboard import skins
from config import files
from config.figure import Look
from kind.client import KinError
from kind.mind.bond.figure import State
from kind.mind.bond.tally import xp_for
from kind.mind.bond.titles import TITLES
from tests.actors.services.bond.steps import EN
from tests.browser.homes.bond import add_skin


@pytest.mark.parametrize(
    "text",
    [
        files.template("kin.toml"),
        '\ufeff# 我的\r\nlanguage = "en"\r\n[contact]\r\ndaily_limit = 3',
        '# mine\nfigure.size = 60 # small\ncontact.daily_limit = 3\nlanguage = "en"\n',
        'contact.daily_limit = 3 # few\nlanguage = "en"\n',
        "figure = {size = 60} # small\n",
        "[figure] # pet\nsize = 60 # small\n\n# quiet\n[contact]\ndaily_limit = 3\n",
    ],
    ids=["template", "windows", "dotted", "other-dotted", "inline", "table"],
)
def test_a_change_is_written_to_the_settings_and_all_else_stays(rig, text):
    kin = rig()
    kin.home.settings.write_bytes(text.encode())
    before = files.load_settings(kin.home.settings)
    kin.call("figure.change", size=120, wander=False)
    answer = kin.call("figure.change", across=40, skin="pebble")
    changes = {"size": 120, "wander": False, "across": 40, "skin": "pebble"}
    figure = before.figure.model_copy(update=changes)
    assert files.load_settings(kin.home.settings) == before.model_copy(update={"figure": figure})
    assert answer["settings"] == figure.model_dump()
    written = kin.home.settings.read_text("utf-8")
    assert all(line.partition("#")[2] in written for line in text.splitlines())


@pytest.mark.parametrize(
    "change", [{"size": 47}, {"up": 101}, {"skin": "../x"}, {"skin": "absent"}, {"look": "hat"}]
)
def test_a_bad_value_is_refused_and_nothing_is_written(rig, change):
    kin = rig()
    before = kin.home.settings.read_bytes()
    with pytest.raises(KinError, match=next(iter(change))):
        kin.call("figure.change", wander=False, **change)
    assert kin.home.settings.read_bytes() == before


def test_settings_that_are_missing_or_half_edited_are_left_alone(rig):
    kin = rig(None)
    with pytest.raises(KinError, match="kin init"):
        kin.call("figure.change", size=60)
    kin.home.settings.write_text("language = ")
    with pytest.raises(KinError, match=r"kin\.toml"):
        kin.call("figure.change", size=60)
    assert kin.home.settings.read_text() == "language = "


@pytest.mark.parametrize(("look", "level"), [("scarf", 5), ("star", 10), ("crown", 20)])
def test_a_look_is_refused_until_its_level(rig, look, level):
    kin = rig(EN)
    kin.call("bond.import", xp=xp_for(level) - 1)
    with pytest.raises(KinError, match=f"level {level}"):
        kin.call("figure.change", look=look)
    kin.call("bond.import", xp=xp_for(level))
    assert kin.call("figure.settings")["look"] == look
    assert kin.call("figure.change", look="none")["look"] is None
    assert kin.call("figure.change", look=look)["look"] == look


def test_every_look_that_can_be_chosen_has_a_level():
    assert set(get_args(Look)) - {"newest", "none"} == {t.look for t in TITLES.values() if t.look}


def test_a_locked_look_or_an_absent_skin_typed_into_the_file_is_not_drawn(rig):
    shown = rig(EN + '[figure]\nlook = "crown"\nskin = "cat"').call("figure.settings")
    assert (shown["skin"], shown["look"]) == ("persimmon", None)
    assert shown["faults"] == [
        "cat: there is no folder skins/cat",
        "That look unlocks at level 20",
    ]


def test_each_shipped_skin_has_a_pose_of_its_own_for_all_15_states():
    assert list(skins.SHIPPED) == ["persimmon", "pebble"]
    for skin in skins.SHIPPED.values():
        assert set(skin["states"]) == set(State)
        assert len(set(skin["states"].values())) == 15


def test_a_shipped_skin_that_lacks_a_state_is_refused(rig, monkeypatch):
    monkeypatch.delitem(skins.SHIPPED["pebble"]["states"], "wake")
    with pytest.raises(KinError, match=r"lacks wake \("):
        rig(EN).call("figure.change", skin="pebble")


def test_the_owner_s_skin_is_refused_with_the_states_that_it_lacks(rig):
    kin = rig(EN)
    folder = add_skin(kin, "小猫")
    (folder / "eat.svg").rename(folder / "eat.png")
    assert kin.call("figure.change", skin="小猫")["skin"] == "小猫"
    (folder / "joy.svg").write_bytes(b" " * (skins.MAX_PICTURE_BYTES + 1))
    (folder / "walk.svg").unlink()
    (folder / "wait.svg").unlink()
    (folder / "wait.svg").symlink_to(kin.home.settings)
    with pytest.raises(KinError, match=r"lacks joy, walk, wait \("):
        kin.call("figure.change", skin="小猫")
    assert kin.call("figure.settings")["skin"] == "persimmon"


def test_the_list_says_why_a_folder_is_no_skin(rig):
    kin = rig(EN)
    for name in ("cat", "my cat", "pebble", ".git"):
        add_skin(kin, name)
    (kin.home.path / "skins/notes.txt").touch()
    assert [tuple(each.values()) for each in kin.call("figure.skins")["skins"][2:]] == [
        ("cat", None),
        ("my cat", "my cat: a name is up to 40 letters, digits, - and _"),
        ("pebble", "pebble: a shipped skin has this name; rename the folder"),
    ]
