import json

import pytest


def test_a_saved_bond_is_imported_shown_and_browsed(cli, daemon, tmp_path):
    kin, file = daemon('language = "en"'), tmp_path / "state.json"
    file.write_text('{"level": 7, "xp": 45, "titles": ["dragon"], "memory": ["[09:00] hello"]}')
    assert cli("import", file, "--dry-run")[1].endswith("45 XP, 1 moments. Nothing was saved.\n")
    assert cli("import", file)[1].splitlines() == [
        "The bond is at level 1, with 45 XP. Moments added: 1.",
        "Titles left out, as unknown or above this level: dragon.",
    ]
    kin.call("task.open", id="t", title="mend \x1b[2J it")
    kin.call("task.close", id="t", outcome="completed")
    kin.restart()

    assert cli("bond")[1].splitlines() == [
        "Level 2  55 XP, 95 to the next",
        "Together since 2026-03-02",
        "Tasks done 1, failed 0, sessions 0, active 0.0 hours",
        "Titles: First Task",
        "",
        "[09:00] hello",
        "[12:00] Task #1 done: mend \\u001b[2J it",
        "[12:00] Reached level 2",
        "[12:00] New title: First Task",
    ]
    assert json.loads(cli("bond", "--json")[1]) == kin.call("bond")
    assert cli("bond", "moments", "--limit", "1")[1].splitlines() == [
        "2026-03-02  [12:00] New title: First Task",
        "Earlier ones: kin bond moments --before 4",
    ]
    assert cli("bond", "moments", "--before", "2")[1].strip() == "[09:00] hello"
    assert "1/20 tasks" in cli("bond", "titles")[1]


@pytest.mark.usefixtures("forked_restore")
def test_a_restore_lowers_nothing_and_counts_no_event_again(rig, cli):
    kin = rig()
    kin.call("session.start", id="first", source="startup")
    kin.call("task.open", id="album", title="整理相册")
    backup = kin.call("archive.backup")["path"]
    for _ in range(2):
        kin.call("session.start", id="second", source="startup")
        kin.call("task.close", id="album", outcome="completed")
        kin.close()
        assert cli("restore", backup).status == 0
        kin = rig()
        bond = kin.call("bond")
        assert (bond["xp"], bond["stats"]["sessions"], bond["titles"]) == (20, 2, ["first-task"])
