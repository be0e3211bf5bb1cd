"""Reads the word index for the ranker. The work for a query is bounded, however large the home."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from heapq import nlargest
from typing import NamedTuple

from kind.mind.ranking.scores import Passage, Window
from kind.mind.sources import TURNS
from store.db.database import Database

# How many of a term's first matches are read to estimate its frequency.
_SAMPLE = 64
# The most matches that are read for one query. The rarest terms come first.
_BUDGET = 2_000
_ENOUGH_TERMS = 8
_BLOCK = 16  # consecutive sources, about a short talk

_MATCHING = """
    SELECT json_group_array(rowid) FROM (
        SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ?
        ORDER BY rowid {order} LIMIT ?)"""
_VERBATIM = """
    SELECT seq FROM json_each(?) j CROSS JOIN search_text ON seq = j.value
    WHERE instr(' ' || words || ' ', ?) LIMIT ?"""
_PASSAGES = """
    SELECT s.seq, round((julianday(at) - 2440587.5) * 86400, 2), role, speaker, thread, text,
        ' ' || words || ' ', ' ' || keys || ' '
    FROM json_each(?1) j
    CROSS JOIN source s ON s.seq = j.value CROSS JOIN search_text t ON t.seq = s.seq
    WHERE replaced_by IS NULL AND julianday(at) IS NOT NULL AND (?2 IS NULL OR at <= ?2)
    LIMIT ?3"""
# In two halves, since SQLite cannot seek by (at, seq) at once.
_SIDE = """(
    SELECT json_group_array(seq) FROM (
        SELECT * FROM (
            SELECT seq FROM source WHERE at = s.at AND seq {sign} s.seq AND {spoken}
            ORDER BY seq {order} LIMIT ?2)
        UNION ALL SELECT * FROM (
            SELECT seq FROM source WHERE at {sign} s.at AND {spoken}
            ORDER BY at {order}, seq {order} LIMIT ?2)
        LIMIT ?2))"""
_SPOKEN = f"thread IS s.thread AND +role IN {tuple(map(str, TURNS))} AND replaced_by IS NULL"
_WINDOWS = f"""
    SELECT s.seq, {_SIDE.format(sign="<", order="DESC", spoken=_SPOKEN)},
        {_SIDE.format(sign=">", order="ASC", spoken=_SPOKEN)}
    FROM json_each(?1) j CROSS JOIN source s ON s.seq = j.value"""


class Seqs(NamedTuple):
    first: int
    last: int


class Passages:
    def __init__(self, db: Database) -> None:
        self._db = db

    def extent(self) -> Seqs:
        (last,) = self._db.execute("SELECT max(seq) FROM search_text").fetchone()
        return Seqs(1, last or 0)

    def speakers(self) -> list[str]:
        """Returns the names of recent speakers."""
        select = (
            "SELECT DISTINCT speaker FROM (SELECT speaker FROM source ORDER BY seq DESC LIMIT 100) "
            "WHERE speaker IS NOT NULL"
        )
        return [name for (name,) in self._db.execute(select)]

    def between(self, start: datetime, end: datetime) -> Seqs:
        """Returns the narrowest range of seqs that holds every source of those times."""
        select = "SELECT min(seq), max(seq) FROM source WHERE at BETWEEN ? AND ?"
        first, last = self._db.execute(select, start, end).fetchone()
        return Seqs(first or 1, last or 0)

    def latest(self, start: datetime, end: datetime, limit: int) -> list[int]:
        select = "SELECT seq FROM source WHERE at >= ? AND at < ? ORDER BY at DESC LIMIT ?"
        return [seq for (seq,) in self._db.execute(select, start, end, limit)]

    def sample(self, terms: Iterable[str], among: Seqs) -> dict[str, list[int]]:
        """Returns the first matches of each term with any. FTS5 is far slower backwards."""
        return {term: seqs for term in terms if (seqs := self.holders([term], among, _SAMPLE))}

    def counts(self, samples: Mapping[str, Sequence[int]], among: Seqs) -> dict[str, float]:
        """Counts the sources with each term: exactly for a rare one, else by estimate."""
        return {term: _count(seqs, among) for term, seqs in samples.items()}

    def best(
        self,
        samples: Mapping[str, Sequence[int]],
        counts: Mapping[str, float],
        weights: Mapping[str, float],
        among: Seqs,
        limit: int,
        nearby: float = 0,
    ) -> list[int]:
        """Returns the sources whose terms weigh most, best first.

        Each also earns that share of the terms `nearby`: among thousands of stray matches, a talk
        on the subject stands out by holding the query's other words too.
        """
        blocks: defaultdict[int, float] = defaultdict(float)
        totals: defaultdict[int, float] = defaultdict(float)
        rarest, left, whole = sorted(counts, key=counts.__getitem__), _BUDGET, []
        for term in rarest:
            seqs, weight = samples[term], weights[term]
            if len(seqs) >= _SAMPLE:
                if counts[term] > left and term != rarest[0]:
                    # A source that holds every term is found, however common each of them is.
                    whole = self.holders(rarest[:_ENOUGH_TERMS], among, limit // 4, "DESC")
                    break
                seqs = self.holders([term], among, _BUDGET)
                if len(seqs) == _BUDGET:
                    seqs = self.holders([term], among, _BUDGET, "DESC")
            left -= len(seqs)
            for seq in seqs:
                totals[seq] += weight
            for block in {seq // _BLOCK for seq in seqs}:
                blocks[block] += weight
        ranked = nlargest(
            limit, ((own + nearby * blocks[seq // _BLOCK], seq) for seq, own in totals.items())
        )
        return list(dict.fromkeys([*whole, *(seq for _, seq in ranked)]))

    def verbatim(self, needle: str, counts: Mapping[str, float], among: Seqs) -> list[int]:
        """Returns sources with the exact phrase, which term matches alone would crowd out."""
        rarest = sorted(counts, key=counts.__getitem__)[:_ENOUGH_TERMS]
        matches = json.dumps(self.holders(rarest, among, _BUDGET, "DESC"))
        return [seq for (seq,) in self._db.execute(_VERBATIM, matches, needle, _SAMPLE // 4)]

    def read(self, seqs: Iterable[int], until: datetime | None, limit: int = -1) -> list[Passage]:
        """Loads those of the passages that are indexed and current, in the order given."""
        rows = self._db.execute(_PASSAGES, json.dumps(list(seqs)), until, limit)
        return list(map(Passage._make, rows))

    def windows(self, seqs: Sequence[int], reach: int) -> dict[int, Window]:
        rows = self._db.execute(_WINDOWS, json.dumps(seqs), reach)
        return {seq: Window(json.loads(before), json.loads(after)) for seq, before, after in rows}

    def holders(
        self, terms: Sequence[str], among: Seqs, limit: int, order: str = "ASC"
    ) -> list[int]:
        # Terms hold only letters and digits, and quoted they are never read as operators.
        match = " AND ".join(f'"{term}"' for term in terms)
        (found,) = self._db.execute(_MATCHING.format(order=order), match, *among, limit).fetchone()
        seqs: list[int] = json.loads(found)
        return seqs


def _count(sample: Sequence[int], among: Seqs) -> float:
    if len(sample) < _SAMPLE:
        return len(sample)
    return _SAMPLE * (among.last - among.first + 1) / (sample[-1] - among.first + 1)
