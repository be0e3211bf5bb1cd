"""The typed methods. The example hosts, which other tests run, cover those for writing first."""

import subprocess
import sys

from kind.client import Client, Persona


def test_the_client_imports_only_the_standard_library_and_itself():
    code = "import sys; had = {*sys.modules}; import kind.client; print(*{*sys.modules} - had)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"kind"}


def test_a_turn_is_saved_with_its_opening_and_recalled(daemon, tmp_path):
    kin = daemon()
    kin.call("persona.change", name="Wren", character="Kind.", voice="Dry.")
    (tmp_path / ".astrid").mkdir()
    (tmp_path / ".astrid/memory.md").write_text("The beans are in bed four.")
    with Client(kin.home.path) as client:
        assert client.persona() == Persona("Wren", "", "Kind.", "Dry.")
        asked = "remind me at 6pm to water the beans"
        turn = client.begin_turn("1", asked, workspace=tmp_path)
        assert "The beans are in bed four." in turn.system
        assert "water the beans" in turn.opening
        client.end_turn(turn, "Happy gardening.")
        assert client.begin_turn("1", asked).reply == f"{turn.opening}\n\nHappy gardening."
        kin.settle()
        found = {each.source_id: each for each in client.recall("water the beans")}
        assert (found[turn.source_id].text, found[turn.source_id].at) == (asked, kin.now())
        assert client.claim() is None
