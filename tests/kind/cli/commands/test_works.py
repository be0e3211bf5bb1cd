def test_a_renamed_file_is_traced_and_sent(daemon, cli, tmp_path):
    kin = daemon('language = "en"\n')
    assert cli("works").out == "No works yet.\n"
    (path := tmp_path / "report.md").write_text("done")
    assert "no work" in cli("works", "trace", path).out
    work = kin.call("work.register", id="w", path=str(path), title="the report")
    assert "not sent" in cli("works").out
    assert cli("works", "send", work["id"]).status == 0
    kin.settle()
    traced = cli("works", "trace", path.rename(tmp_path / "final.txt")).out
    assert all(each in traced for each in ("report.md", "the report", "delivered", "local"))
    assert cli("works", "show", work["id"]).out == traced
    assert "cannot be read" in cli("works", "trace", path).err
