def test_habits_shows_the_owners_words_and_undoes_them(daemon, cli):
    kin = daemon('language = "en"')
    kin.hear("stop messaging me")
    contact = cli("habits").out.splitlines()[0]
    assert "paused" in contact
    assert "stop messaging me" in contact
    assert cli("habits", "undo").out == "Undone: contact = paused\n"
    assert not kin.call("status")["pause"]["paused"]
    assert "left to undo" in cli("habits", "undo").err


def test_a_preference_that_was_set_by_hand_says_so(daemon, cli):
    daemon('language = "en"').call("habits.set", name="daily_limit", value="3")
    [limit] = (line for line in cli("habits").out.splitlines() if line.startswith("daily_limit"))
    assert "You set this yourself (kin.toml has " in limit


def test_quiet_hours_are_set_by_command_and_a_bad_value_names_the_form(daemon, cli):
    daemon('language = "en"')
    assert cli("habits", "set", "quiet_hours", "22:30-7:00").out == "quiet_hours = 22:30-07:00\n"
    assert '"22:30-07:00" or "none"' in cli("habits", "set", "quiet_hours", "late").err


def test_the_end_of_a_pause_is_shown_in_the_homes_zone(daemon, cli):
    daemon('language = "en"').hear("stop messaging me for two hours")
    assert "paused until 2026-03-02 14:00 " in cli("habits").out
    assert cli("habits", "undo").out == "Undone: contact = paused until 2026-03-02 14:00\n"
