from contextlib import closing

from tests.actors.explorer.steps import EN, wonder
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
