import json


def test_tasks_and_reminders_are_made_listed_and_ended(daemon, cli):
    daemon('language = "en"\n')
    assert cli("tasks").out == "No tasks.\n"
    task = json.loads(cli("tasks", "open", "write", "the", "report", "--json").out)
    assert "holds the lock  write the report" in cli("tasks").out
    assert "failed" in cli("tasks", "close", task["id"], "--failed").out
    assert "write the report" in cli("tasks", "show", task["id"]).out
    assert cli("tasks", "close").status != 0

    added = cli("reminders", "add", "pills", "--at", "8:00", "--repeat", "daily").out
    assert "every day at 08:00" in added
    assert cli("reminders").out == added
    assert "cancelled" in cli("reminders", "cancel", added.split()[0]).out
    assert cli("reminders").out == "No reminders.\n"
    assert "pills" in cli("reminders", "--history").out
    assert "--at" in cli("reminders", "add", "pills").err
