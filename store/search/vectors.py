"""The vectors of the sources. They are derived, and can be rebuilt.

Only their signs are held in memory, from the first query on. Those pick the candidates, which are
then read from the table, so a forgotten source cannot come back. numpy is imported on first use,
since most homes have no vectors.
"""

import json
import threading
from array import array
from collections.abc import Iterable, Mapping, Sequence

from kind.errors import Damaged
from kind.records import Record
from store.db import faults
from store.db.database import Database
from store.tables.singletons import Singleton

_WORD_BYTES = 8
_FAR = 2**16 - 1


class Progress(Record):
    """Every source up to `seq` has its vector in this space, or a job of its own."""

    space: int = 0
    dimensions: int = 0
    seq: int = 0


class _Signs:
    def __init__(self, space: int, dimensions: int) -> None:
        self.shape = (space, dimensions)
        self.last_id = 0
        self.seqs = array("q")
        self.bits = bytearray()


class Vectors:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.progress = Singleton(db, "vectors", Progress)
        self._signs = _Signs(0, 0)
        self._lock = threading.Lock()

    def reset(self) -> None:
        """Resets the progress and the cache, after the table has been emptied."""
        self.progress.set(Progress())
        with self._lock:
            self._signs = _Signs(0, 0)

    def after(self, seq: int, limit: int) -> list[int]:
        """Returns the seqs of the next sources that should have a vector."""
        select = "SELECT seq FROM source WHERE seq > ? AND role != 'internal' ORDER BY seq LIMIT ?"
        return [found for (found,) in self._db.execute(select, seq, limit)]

    def put(self, space: int, vectors: Mapping[int, Sequence[float]]) -> None:
        """Stores vectors by seq, skipping any source that has been deleted meanwhile."""
        import numpy as np

        insert = (
            "INSERT OR REPLACE INTO vector (seq, space, signs, halves) "
            "SELECT seq, ?, ?, ? FROM source WHERE seq = ?"
        )
        for seq, vector in vectors.items():
            unit = np.asarray(vector) / (np.linalg.norm(vector) or 1)
            self._db.execute(insert, space, _signs_of(vector), unit.astype("<f2").tobytes(), seq)

    def nearest(
        self, space: int, vector: Sequence[float], limit: int, among: Sequence[int] | None = None
    ) -> list[int]:
        """Returns the seqs of the approximately nearest sources, in no order."""
        import numpy as np

        if among is not None and len(among) <= limit:
            return list(among)
        wanted = np.frombuffer(_signs_of(vector), np.uint64)
        with self._lock:
            signs = self._refreshed_signs(space, len(vector))
            if len(signs.seqs) <= limit:
                return signs.seqs.tolist()
            distances = np.zeros(len(signs.seqs), np.uint16)
            for index, word in enumerate(wanted):
                distances += np.bitwise_count(
                    np.frombuffer(signs.bits, np.uint64)[index :: len(wanted)] ^ word
                )
            if among is not None:
                distances[~np.isin(np.frombuffer(signs.seqs, np.int64), among)] = _FAR
            return [signs.seqs[index] for index in np.argpartition(distances, limit)[:limit]]

    def similarities(
        self, space: int, vector: Sequence[float], seqs: Iterable[int]
    ) -> dict[int, float]:
        import numpy as np

        select = (
            "SELECT seq, halves FROM json_each(?) j CROSS JOIN vector ON seq = j.value "
            "WHERE space = ? AND length(halves) = ? AND typeof(halves) = 'blob'"
        )
        rows = dict(self._db.execute(select, json.dumps(list(seqs)), space, 2 * len(vector)))
        matrix = np.frombuffer(b"".join(rows.values()), "<f2").reshape(-1, len(vector))
        if not np.isfinite(matrix).all():
            raise Damaged.of(faults.DAMAGED)
        unit = np.asarray(vector) / (np.linalg.norm(vector) or 1)
        # Not `@`, which wakes a pool of threads for a small sum.
        return dict(zip(rows, np.einsum("ij,j", matrix.astype(float), unit).tolist(), strict=True))

    def _refreshed_signs(self, space: int, dimensions: int) -> _Signs:
        if self._signs.shape != (space, dimensions):
            self._signs = _Signs(space, dimensions)
        signs, width = self._signs, len(_signs_of([0] * dimensions))
        select = (
            "SELECT id, seq, signs FROM vector WHERE id > ? AND space = ? AND length(halves) = ? "
            "ORDER BY id"
        )
        for row_id, seq, bits in self._db.execute(select, signs.last_id, space, 2 * dimensions):
            if not isinstance(bits, bytes) or len(bits) != width:
                raise Damaged.of(faults.DAMAGED)
            signs.last_id = row_id
            signs.seqs.append(seq)
            signs.bits += bits
        return signs


def _signs_of(vector: Sequence[float]) -> bytes:
    import numpy as np

    bits = np.packbits(np.asarray(vector) > 0).tobytes()
    return bits + bytes(-len(bits) % _WORD_BYTES)
