import io
import json

from tests.support.fakes.claims import citing_all, learn


def test_consolidate_shows_the_cost_and_begins_only_on_a_yes(daemon, model, cli, monkeypatch):
    kin = daemon('language = "en"\n' + model.settings)
    kin.hear("I used to live in Leeds", historical=True)
    for typed, calls in [("", 0), ("n\n", 0), ("Y\n", 1)]:
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert "1 imported messages would go to fake" in cli("consolidate").out
        kin.settle()
        assert len(model.briefings["consolidate"]) == calls
    assert "No imported messages" in cli("consolidate", "--yes").out


def test_facts_events_and_the_graph_are_shown_and_corrected(daemon, model, cli):
    kin = daemon(model.settings)
    answer = citing_all(
        facts=[{"quote": "去了巴黎", "text": "去了巴黎", "when_words": "去年"}],
        people=[{"id": "mia", "name": "Mia"}],
        events=[{"id": "trip", "name": "巴黎之行"}],
        edges=[{"from_id": "mia", "relation": "took_part", "to_id": "trip"}],
    )
    learn(kin, model, "去年和 Mia 去了巴黎", answer)
    assert "2025" in cli("facts", "巴黎").out
    assert "去了巴黎" not in cli("facts", "--as-of", "2024").out
    assert "as_of" in cli("facts", "--as-of", "May").err
    [event] = json.loads(cli("events", "--json").out)["events"]
    assert "去年和 Mia" in cli("events", "--read", event["id"]).out
    assert "Mia ── 参与了 ──▶ 巴黎之行" in cli("graph", "mia").out
    number = cli("graph", "--retract", event["id"]).out.split()[-1]
    assert "巴黎之行" not in cli("events").out
    assert cli("graph", "--undo", number).status == 0
    assert "巴黎之行" in cli("events").out
    assert "收回" in cli("graph", "--edits").out
    assert "--split 要配合 --messages 和 --name" in cli("graph", "--split", event["id"]).err
