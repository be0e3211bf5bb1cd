from actors.server.rpc import SocketServer
from kind.mind.explorations import Exploration
from kind.mind.history import Cause
from kind.mind.observations import Observation


def test_observations_lists_the_readings_of_a_file_by_any_of_its_names(rig, cli, tmp_path):
    kin, file = rig('language = "en"'), str(tmp_path.resolve() / "rye.md")
    (tmp_path / "link").symlink_to(file)
    now = kin.now()
    run = Exploration(
        id="run",
        kind="explore",
        question="?",
        state="finished",
        desire_id=None,
        task_id=None,
        started_at=now,
    )
    with SocketServer(kin.daemon):
        assert cli("observations").out == "No reading is on record.\n"
        with kin.store.write():
            kin.store.explorations.runs.save(run, Cause("start", "", now))
            for place in (file, "windows"):
                seen = Observation(
                    id=kin.new_id(),
                    exploration_id="run",
                    place=place,
                    sha256="ab" * 32,
                    version=2,
                    at=now,
                )
                kin.store.observations.save(seen, Cause("observe", "", now))
        assert len(cli("observations").out.splitlines()) == 2
        [line] = cli("observations", tmp_path / "link").out.splitlines()
    assert line.endswith(f"v2  abababababab  {file}")
