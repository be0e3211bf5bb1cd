import io
import json
import shutil
from contextlib import closing
from zoneinfo import ZoneInfo

import pytest

from kind.errors import Invalid
from kind.importers import bond
from kind.importers.streams import TextFile
from tests.actors.services.bond.steps import do_task, memory, start, xp
from tests.support.harness import Rig

SAVED = {
    "level": 99,
    "xp": 520,
    "stats": {
        "tasksDone": 40,
        "failures": 2,
        "sessions": 12,
        "activeMs": 3_600_000.5,
        "firstSeenAt": 1_750_000_000_000,
    },
    "titles": ["first-task", "night-owl", "dragon-slayer", "level-20"],
    "memory": ["[09:00] 回来了", "[09:00] 回来了", "[09:30] 完成任务：给阿澜挑礼物"],
    "updatedAt": "2026-01-05 09:30",
}


def read(content):
    raw = content if isinstance(content, bytes) else json.dumps(content).encode()
    file = TextFile(io.BytesIO(raw))
    assert bond.recognises(file.head())
    return bond.read(file, ZoneInfo("Asia/Singapore"), None)


def take(kin, content):
    return kin.call("bond.import", **read(content).model_dump(mode="json"))


def carry(one, other):
    staged = other.home.new_staged()
    shutil.copyfile(one.call("archive.export")["path"], staged)
    return other.call("archive.import", name=staged.name)


@pytest.fixture
def elsewhere(tmp_path):
    with closing(Rig(tmp_path / "home")) as kin:
        yield kin


def test_the_level_is_recomputed_and_unknown_titles_are_dropped(rig):
    result = take(rig(), SAVED)
    got = result["bond"]
    assert (got["level"], got["xp"], got["memory"]) == (5, 520, SAVED["memory"])
    assert got["titles"] == ["first-task", "helper", "social", "night-owl", "level-5"]
    assert result["dropped_titles"] == ["dragon-slayer", "level-20"]
    assert got["stats"] == SAVED["stats"] | {
        "activeMs": 3_600_000,
        "firstSeenAt": "2025-06-15T15:06:40Z",
    }


def test_a_repeat_or_an_older_file_changes_nothing(rig):
    kin = rig()
    take(kin, SAVED)
    do_task(kin)
    now = kin.call("bond")
    assert now["memory"][-1] == "[12:00] 完成任务（第 41 个）：整理相册"
    kin.skip(hours=1)
    for saved in (SAVED, {"xp": 30, "memory": ["[08:00] 回来了"]}, now):
        result = take(kin, saved)
        assert (result["changed"], result["bond"]) == (False, now)


def test_a_newer_file_adds_only_its_new_lines_and_revives_none(rig):
    kin = rig()
    take(kin, SAVED)
    kin.settle()
    kin.call("source.forget", source_id=kin.call("recall", query="阿澜")["hits"][0]["source_id"])
    take(kin, SAVED | {"xp": 522, "memory": [*SAVED["memory"], "[10:00] 回来了"]})
    assert (xp(kin), memory(kin)) == (522, [*SAVED["memory"][:2], "[10:00] 回来了"])


def test_a_file_saved_before_a_forget_does_not_bring_the_title_back(rig):
    kin = rig()
    task = do_task(kin, title="给阿澜挑礼物")
    saved = kin.call("bond")
    kin.call("source.forget", source_id=task["evidence_ids"][0])
    assert "阿澜" not in str(take(kin, saved))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_saved_again_reads_the_same(encoding):
    text = json.dumps(SAVED | {"xp": "520"}, ensure_ascii=False, indent=2, sort_keys=True)
    assert read(text.replace("\n", "\r\n").encode(encoding)) == read(SAVED)


def test_xp_past_the_cap_is_capped(rig):
    assert take(rig(), {"xp": 1e30, "stats": None})["bond"]["xp"] == 10**12


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"xp": -5}, "xp: -5 is no count"),
        ({"xp": True}, "xp: true is no count"),
        (b'{"xp": NaN}', "xp: NaN is no count"),
        ({"xp": "1.250"}, 'xp: "1.250" is no count'),
        ({"stats": {}}, "xp is missing"),
        ({"xp": 1, "stats": {"sessions": "many"}}, 'stats.sessions: "many" is no count'),
        ({"xp": 1, "stats": {"firstSeenAt": "long ago"}}, "stats.firstSeenAt: the time cannot"),
        ({"xp": 1, "updatedAt": "01/02/2026 10:00"}, "is ambiguous"),
        ({"xp": 1, "titles": "helper"}, "titles: write a list"),
        ({"xp": 1, "memory": [{}]}, "memory: write a list of texts"),
        (b'{"level": 2,\n"xp": 6', "line 2, column 8: not JSON"),
        (b'// my bond\n{"xp": 6}', "line 1, column 1: not JSON"),
        ({"xp": 1, "memory": ["x" * 2**20]}, "limited to 1 MiB"),
    ],
)
def test_a_bad_value_is_named(content, message):
    with pytest.raises(Invalid, match=message):
        read(content)


def test_a_chat_that_mentions_xp_is_no_bond():
    assert not bond.recognises('{"user_name": "a", "chat_metadata": {"variables": {"xp": 3}}}\n')


def test_an_export_carries_the_whole_bond_and_what_has_counted(rig, elsewhere):
    kin = rig()
    take(kin, SAVED)
    kin.call("session.start", id="once", source="startup")
    do_task(kin)
    assert carry(kin, elsewhere)["whole"]
    assert elsewhere.call("session.start", id="once", source="startup") == kin.call("bond")
    assert elsewhere.call("bond.moments") == kin.call("bond.moments")


@pytest.mark.parametrize("has_lived", [False, True])
def test_an_export_lowers_nothing_in_the_home_that_takes_it(rig, elsewhere, has_lived):
    kin = rig()
    do_task(kin)
    for _ in range(3):
        start(elsewhere)
    if has_lived:
        elsewhere.hear("你好")
    assert carry(kin, elsewhere)["whole"] != has_lived
    got = elsewhere.call("bond")
    assert (got["xp"], got["stats"]["sessions"], got["titles"]) == (15, 3, ["first-task"])
