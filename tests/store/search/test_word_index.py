import sqlite3
from contextlib import closing

import pytest

from kind.mind.ranking.forms import form_of
from store import migrations
from store.db import integrity
from store.search import word_index
from tests.support.harness import Rig


def found(kin, query):
    return [hit["text"] for hit in kin.call("recall", query=query)["hits"]]


@pytest.mark.parametrize("indexed_first", [True, False])
def test_keys_find_their_source_until_they_are_replaced(rig, indexed_first):
    kin = rig()
    added = kin.call("message.add", id="1", role="kin", text="搬好了")
    source = kin.store.sources.get(added["source_id"])
    if indexed_first:
        kin.settle()
    for keys, hits in ((form_of("住在杭州"), ["搬好了"]), ("", [])):
        with kin.store.write():
            kin.store.search.set_keys(source, keys)
        kin.settle()
        assert (found(kin, "杭州"), found(kin, "搬")) == (hits, ["搬好了"])


@pytest.mark.parametrize("rebuilt_below", [1, 2000])
def test_no_page_keeps_a_removed_term(rig, monkeypatch, rebuilt_below):
    monkeypatch.setattr(word_index, "_REBUILT_BELOW", rebuilt_below)
    kin = rig()
    others = [{"id": str(n), "role": "kin", "text": f"tea {n * 7919}"} for n in range(1000)]
    kin.call("message.add_many", messages=others)

    def pages():
        return b"".join(row[0] for row in kin.store.db.execute("SELECT block FROM search_data"))

    for secret in ("zqxjkv", "wvbnmq"):
        source = kin.store.sources.get(kin.hear(secret, historical=True))
        assert secret.encode() in pages()
        with kin.store.write():
            kin.store.search.remove(source)
        kin.store.search.compact()
        assert secret.encode() not in pages()
    assert found(kin, "7919") == ["tea 7919"]


def test_an_index_stays_sound_however_often_it_is_compacted(rig, monkeypatch):
    monkeypatch.setattr(word_index, "_REBUILT_BELOW", 1)
    kin = rig()
    kin.store.db.execute("PRAGMA synchronous = OFF")
    others = [{"id": str(n), "role": "kin", "text": f"tea {n * 7919}"} for n in range(1000)]
    kin.call("message.add_many", messages=others)
    kin.settle()
    for _ in range(600):
        kin.store.search.compact()
    assert found(kin, "7919") == ["tea 7919"]


def segments(kin):
    return kin.store.db.rows("SELECT count(DISTINCT segid) FROM search_idx")[0][0]


def test_segments_are_merged_as_they_come(rig):
    kin = rig()
    for n in range(11):
        kin.hear(f"tea {n}", historical=True)
    assert segments(kin) < 4
    assert found(kin, "7") == ["tea 7"]


def test_an_index_that_is_made_afresh_keeps_its_options(rig):
    db = rig().store.db
    with db.write():
        integrity.discard(db, [integrity.Part.WORDS])
    assert ("automerge", 0) in db.rows("SELECT * FROM search_config")


def test_a_home_of_the_first_format_is_indexed_again(home):
    home.mkdir()
    at = "2026-01-01T00:00:00.000000Z"
    with closing(sqlite3.connect(home / "kin.db", isolation_level=None)) as old:
        old.executescript(f"{migrations.scripts()[0]} PRAGMA user_version = 1")
        row = (1, "src_1", "1", "owner", "鳳梨", at, at, None, None, 1, None)
        old.execute(f"INSERT INTO source VALUES ({', '.join('?' * len(row))})", row)
    with closing(Rig(home)) as kin:
        assert found(kin, "凤") == ["鳳梨"]
