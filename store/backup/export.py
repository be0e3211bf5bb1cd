"""The whole store as JSON Lines: a header, one line for each row, and a line that ends it.

The tables come from the real schema, so a new one is exported with no code of its own.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from kind.errors import Invalid, NoRoom
from kind.limits import MAX_RECORD, has_too_many_values
from store import migrations
from store.backup import backups, file_copies
from store.db import faults, schema
from store.db.database import Database

FORMAT = 1

_PARSE_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    StopIteration,
    TypeError,
    ValueError,
    sqlite3.Error,
)


def lines(
    db: Database, files: Mapping[str, bytes], copies: Iterable[tuple[str, bytes]]
) -> Iterator[str]:
    """Yields the lines of an export. Call it within one snapshot."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    yield _line({"kin_export": FORMAT, "schema": version})
    count = 0
    copied = ((file_copies.TABLE, {"id": key, "content": content}) for key, content in copies)
    for count, (table, row) in enumerate(chain(_rows(db, files), copied), start=1):  # noqa: B007
        yield _line({"table": table, "row": row})
    yield _line({"end": count})


def build(export: Path, database: Path) -> None:
    """Builds a database at the export's schema version. Opening it then migrates it."""
    with (
        export.open(encoding="utf-8-sig", errors="surrogateescape") as file,
        closing(sqlite3.connect(database)) as connection,
    ):
        numbered = _numbered(file)
        number, count = 1, 0
        try:
            _create(json.loads(next(numbered)[1]), connection)
            known = {*schema.kept_tables(connection)}
            for number, line in numbered:  # noqa: B007
                record = json.loads(line)
                if "end" in record:
                    _finish(record["end"], count, connection)
                    return
                _insert(record["table"], record["row"], known, connection)
                count += 1
        except _PARSE_ERRORS as error:
            if isinstance(fault := faults.translate(error), NoRoom):
                raise fault from None
            raise Invalid(
                f"line {number} of the export is damaged", zh=f"导出文件的第 {number} 行已损坏"
            ) from None
    raise Invalid(
        "the export is cut short: its last line is missing", zh="导出文件不完整：缺少最后一行"
    )


def _numbered(file: IO[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(file.readline, MAX_RECORD + 1), ""), 1):
        if len(line) > MAX_RECORD or has_too_many_values(line.encode(errors="replace")):
            raise Invalid(
                f"line {number} of the export is larger than any that Kin writes",
                zh=f"导出文件的第 {number} 行太长，不像是 Kin 写的",
            )
        if line.strip():
            yield number, line


def replace_with(db: Database, other: Database) -> None:
    """Replaces this database's rows with another's, in the caller's transaction."""
    tables = schema.kept_tables(db.sql.connection())
    db.execute("PRAGMA defer_foreign_keys = ON")
    for table in tables:
        db.execute(f'DELETE FROM "{table}"')
    for table in tables:
        rows = other.execute(f'SELECT * FROM "{table}"')
        slots = ", ".join("?" * len(rows.description))
        db.sql.cursor().executemany(f'INSERT INTO "{table}" VALUES ({slots})', rows)


def _rows(db: Database, files: Mapping[str, bytes]) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, content in files.items():
        yield backups.FILES, {"name": name, "content": content.decode(errors="replace")}
    for table in schema.kept_tables(db.sql.connection()):
        rows = db.execute(f'SELECT * FROM "{table}"')
        names = [column[0] for column in rows.description]
        yield from ((table, dict(zip(names, row, strict=True))) for row in rows)


def _line(record: object) -> str:
    return json.dumps(record, ensure_ascii=False, default=lambda blob: {"hex": blob.hex()}) + "\n"


def _create(header: dict[str, int], connection: sqlite3.Connection) -> None:
    scripts, version = migrations.scripts(), header["schema"]
    if header["kin_export"] > FORMAT or version > len(scripts):
        raise Invalid(
            "the export was written by a newer Kin: upgrade Kin to import it",
            zh="这个文件是更新版本的 Kin 导出的，请先升级 Kin 再导入",
        )
    steps = "\n".join(scripts[:version])
    # In one transaction, or each statement would wait for the disk.
    connection.executescript(
        f"BEGIN;\n{steps}\n{backups.CREATE_FILES}; {file_copies.CREATE};"
        f"PRAGMA user_version = {version:d}; COMMIT"
    )


def _insert(
    table: str, row: dict[str, Any], known: set[str], connection: sqlite3.Connection
) -> None:
    if table not in known or not all(name.isidentifier() for name in row):
        raise LookupError(table)
    names, slots = ", ".join(f'"{name}"' for name in row), ", ".join("?" * len(row))
    values = [bytes.fromhex(v["hex"]) if isinstance(v, dict) else v for v in row.values()]
    connection.execute(f'REPLACE INTO "{table}" ({names}) VALUES ({slots})', values)


def _finish(expected: int, count: int, connection: sqlite3.Connection) -> None:
    if expected != count:
        raise Invalid(
            f"the export should have {expected} rows, and has {count}",
            zh=f"导出文件应有 {expected} 条记录，实际有 {count} 条",
        )
    if broken := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise Invalid(
            f"the export is damaged: a row of {broken[0]} names a missing {broken[2]}",
            zh=f"导出文件已损坏：{broken[0]} 里有一条记录指向不存在的 {broken[2]}",
        )
    connection.commit()
