import io
from contextlib import closing

from tests.actors.explorer.steps import EN, runs, wonder
from tests.scenarios.test_plans import plan, step
from tests.support.fakes.explorer import FakeExplorer


def test_a_run_is_listed_and_shown_with_its_sources(daemon, cli, tmp_path):
    with closing(FakeExplorer(tmp_path)) as explorer:
        kin = daemon(EN + explorer.settings)
        assert "Nothing explored yet" in cli("explorations").out
        wonder(kin)
        kin.skip(minutes=1)
    listed = cli("explorations").out
    assert "finished" in listed
    shown = cli("explorations", "show", listed.split()[0]).out
    assert "https://example.org/sourdough (unverified)" in shown
    assert "Still open: 全麦呢？" in shown
    assert "finished" in cli("explorations", "stop", listed.split()[0]).out
    assert cli("explorations", "show").status != 0


def test_stopping_a_plans_run_names_the_steps_that_go_with_it(daemon, cli, tmp_path, monkeypatch):
    with closing(FakeExplorer(tmp_path)) as explorer:
        explorer.will(hang=True)
        kin = daemon(EN + explorer.settings)
        kin.feel(curiosity=0)
        plan(kin, step("explore"), step(after=[1]))
        kin.feel(curiosity=95)
        kin.tick(minutes=1)
        explorer.wait_until_hung()
        [run] = runs(kin)

        monkeypatch.setattr("sys.stdin", terminal := io.StringIO("n\n"))
        terminal.isatty = lambda: True
        asked = cli("explorations", "stop", run["id"]).out
        assert "gives up the whole plan “酸面包”" in asked
        assert f"kin explorations postpone {run['id']}" in asked
        assert runs(kin)[0]["halt"] is None

        terminal.isatty = lambda: False
        assert "gives up the whole plan" in cli("explorations", "stop", run["id"]).out
        explorer.wait_until_gone()
