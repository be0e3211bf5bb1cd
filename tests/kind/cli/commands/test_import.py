import json

import pytest

from tests.kind.importers.samples import NEWER, as_bytes, chat, conversation, ids, post, turn

ENGLISH = 'language = "en"\n'


def line(id, text="bread", **fields):
    return json.dumps({"id": id, "role": "owner", "text": text} | fields, ensure_ascii=False)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "past.jsonl"


def test_an_import_is_history_and_safe_to_repeat(cli, daemon, file):
    kin = daemon(ENGLISH)
    lines = [
        line("1", "明天面试，好紧张", at="2026-03-01 21:00", historical=False),
        "",
        line("2", at="2026-03-01T21:00Z"),
    ]
    file.write_text("\r\n".join(lines), encoding="utf-8-sig")

    assert cli("import", file) == (
        0,
        "Added 2, already there 0, skipped 0.\nTimes with no zone, read as Asia/Singapore: 1.\n",
        "",
    )
    assert kin.call("recall", query="面试")["hits"][0]["at"] == "2026-03-01T13:00:00Z"
    kin.settle()
    assert kin.score("worry") == 10
    again = json.loads(cli("import", file, "--json").out)
    assert again == {"added": 0, "duplicates": 2, "skipped": 0, "zoneless": 1} | {
        "relayed": 0,
        "left_out": {},
        "estimate": None,
    }


def test_each_bad_line_is_named_while_the_rest_import(cli, daemon, file):
    daemon(ENGLISH)
    bad = {
        b"{oops": "not JSON",
        b"[1]": "not a JSON object",
        b"[" * 100_000: "nested too deeply",
        line("a", mood="fine").encode(): "mood: unknown key",
        line("b", at="last Friday").encode(): "write an ISO 8601 time",
        line("c", "面试").encode("gbk"): "not UTF-8",
        line("d", "x" * 300_000).encode(): "256 KiB",
        b"x" * 20_000_000: "8 MiB",
        b'{"id": "e", "role": "owner", "text": "\\ud83d"}': "text: ",
        line("first", "other words").encode(): "other text has this id",
    }
    file.write_bytes(b"\n".join([line("first").encode(), *bad, line("last").encode()]))

    status, out, err = cli("import", file)

    assert (status, out) == (1, f"Added 2, already there 0, skipped {len(bad)}.\n")
    for number, (report, cause) in enumerate(zip(err.splitlines(), bad.values(), strict=True), 2):
        assert report.startswith(f"past.jsonl, line {number}: ")
        assert cause in report

    file.write_text(f"[\n{line('1')},\n{line('2')}\n]")
    status, out, err = cli("import", file)
    assert (status, out) == (1, "")
    assert "write one message a line" in err


def test_a_large_file_goes_in_batches_that_the_socket_takes(cli, daemon, file):
    kin = daemon(ENGLISH)
    short = [line(f"short-{n}") for n in range(1_100)]
    long = [line(f"long-{n}", "bread" + "\n" * 200_000) for n in range(25)]
    file.write_text("\n".join(short + long))
    status, out, _ = cli("import", file)
    assert status == 0
    assert "`kin consolidate`" in out
    assert kin.call("status")["sources"] == 1_125


def test_the_owner_is_asked_for_before_anything_is_saved(cli, daemon, file):
    kin = daemon(ENGLISH)
    file.write_text(NEWER, encoding="gbk")
    assert "--encoding gbk" in cli("import", file).err
    status, _, err = cli("import", file, "--encoding", "gbk")
    assert status == 1
    assert "--owner NAME: 阿林 (2), 小满 (2)" in err
    answered = ("import", file, "--encoding", "gbk", "--owner", "阿林")
    assert "Beside you: 小满 (2)" in cli(*answered, "--dry-run").out
    assert kin.call("status")["sources"] == 0

    status, out, _ = cli(*answered)
    assert status == 0
    assert "Added 4, already there 0, skipped 0.\nLeft out by design: " in out
    hit = kin.call("recall", query="面包")["hits"][0]
    assert (hit["role"], hit["speaker"], hit["at"]) == ("owner", "阿林", "2024-01-31T04:00:07Z")


def test_a_message_edited_since_the_last_import_is_named(cli, daemon, file):
    daemon(ENGLISH)
    file.write_bytes(as_bytes(chat("Mira", post(1, "Lin", "hi"), post(2, "Lin", "at six"))))
    cli("import", file, "--owner", "Lin")
    file.write_bytes(as_bytes(chat("Mira", post(1, "Lin", "hi"), post(2, "Lin", "at ten"))))
    status, out, err = cli("import", file, "--owner", "Lin")
    assert (status, out) == (1, "Added 0, already there 1, skipped 1.\n")
    assert err.startswith("past.jsonl, message 2: a message with other text has this id")


def test_a_reply_that_was_stored_with_its_markup_is_no_clash(cli, daemon, file):
    kin, raw = daemon(ENGLISH), "In May. \ue200cite\ue202turn0search2\ue201"
    export = [conversation("Trip", turn("assistant", raw))]
    kin.call("message.add", id=ids(export)[0], role="kin", text=raw, historical=True)
    file.write_bytes(as_bytes(export))
    assert cli("import", file) == (0, "Added 0, already there 1, skipped 0.\n", "")


def test_a_flood_of_one_fault_is_summed_up(cli, daemon, file):
    daemon(ENGLISH)
    file.write_text("\n".join(line(str(n), " ") for n in range(500)))
    reports = cli("import", file).err.splitlines()
    assert reports[10:] == ["past.jsonl, 490 more up to line 500: text: is blank"]


def test_a_large_import_names_its_cost_and_sends_nothing(cli, daemon, model, file):
    kin = daemon(ENGLISH + model.settings)
    file.write_text("\n".join(line(str(n), at="2024-01-31T12:00Z") for n in range(100)))
    assert "Nothing is sent until you start it with `kin consolidate`" in cli("import", file).out
    kin.settle()
    assert model.requests == []


def test_a_chinese_home_is_told_in_chinese(cli, daemon, file):
    daemon()
    file.write_text(NEWER)
    assert "哪个是你：阿林 (2)、小满 (2)" in cli("import", file).err
    told = cli("import", file, "--owner", "阿林").out
    assert told.startswith(
        "新增 4 条，已有 0 条，跳过 0 条。\n按规则不导入：类型为 图片 的消息 (1)。"
    )
