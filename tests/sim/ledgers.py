"""The checks on what Kin derives: evidence, and the limits on growth. They follow each commit."""

from datetime import datetime, timedelta
from itertools import pairwise

from tests.sim.records import Violation

# The entries that are derived from no source.
_UNDERIVED = {
    "habit": "judge = 'owner'",  # set by the owner's own hand
    "message": "kind = 'notice'",  # the daemon, speaking of itself
    "segment": "judge = 'daemon'",  # a place in the conversation, and no claim about it
    "growth_review": "TRUE",  # that one was held
    "prediction": "TRUE",  # it follows from its trait, and goes with it
}
_SITTING_GAP = timedelta(minutes=30)
_CITED = (
    "SELECT DISTINCT source_id, source.role, source.at FROM change JOIN evidence USING (revision) "
    "LEFT JOIN source ON source.id = source_id WHERE ledger = ? AND entry_id = ?"
)


class Ledgers:
    def __init__(self, rows, records):
        self._rows, self._records, self._counts = rows, records, records.counts
        self._revision = self._xp = 0
        self._review_days = {}
        self._stepped = {}  # by review and parameter: where it stood, and how far it has moved
        self._spent = set()  # the checks that have paid for a step of a parameter

    def committed(self):
        select = "SELECT revision, ledger, entry_id, action, changed FROM change WHERE revision > ?"
        for revision, ledger, key, action, changed in self._rows(select, self._revision):
            self._revision = revision
            self._records.note(ledger, key, action, changed)
            self._has_evidence(ledger, key)
            if ledger == "growth_review":
                self._one_review_a_day(key)
            elif ledger == "trait" and '"established"' in changed:
                self._trait_is_earned(key)
            elif ledger == "growth_change" and '"applied"' in changed:
                self._change_is_earned(key)
        xp = sum(value for (value,) in self._rows("SELECT value FROM bond_count WHERE id = 'xp'"))
        if xp < self._xp:
            raise Violation("growth", f"XP fell from {self._xp} to {xp}")
        self._counts["checked: rises of XP"] += xp > self._xp
        self._xp = xp

    def sweep(self):
        """Forgetting takes evidence away, and may leave no change to show for it."""
        for (ledger,) in self._rows("SELECT DISTINCT ledger FROM change"):
            for (key,) in self._rows(f'SELECT id FROM "{ledger}"'):
                self._has_evidence(ledger, key)
        for key in sorted(self._records.forgotten):
            if self._rows("SELECT 1 FROM source WHERE id = ?", key):
                raise Violation("evidence", f"{key} was forgotten, and is still there")

    def _has_evidence(self, ledger, key):
        self._counts["checked: derived records"] += 1
        cited = self._rows(f"{_CITED} LIMIT 1", ledger, key)
        if cited and cited[0][1]:
            return
        excused = f"needs_review OR {_UNDERIVED.get(ledger, 'FALSE')}"
        if entry := self._rows(f'SELECT * FROM "{ledger}" WHERE id = ? AND NOT ({excused})', key):
            raise Violation("evidence", f"this {ledger} rests on no source: {entry[0]}")

    def _one_review_a_day(self, key):
        if key in self._review_days:
            return
        [(at,)] = self._rows("SELECT at FROM growth_review WHERE id = ?", key)
        day = datetime.fromisoformat(at).astimezone(self._records.zone).date()
        if day in self._review_days.values():
            raise Violation("growth", f"a second review was held on {day}")
        self._review_days[key] = day

    def _trait_is_earned(self, key):
        cited = self._rows(_CITED, "trait", key)
        if _sittings(cited, "owner", "receipt", "kin") < 2 or not _sittings(
            cited, "owner", "receipt"
        ):
            raise Violation("growth", f"the trait {key} was established on {cited}")
        self._counts["checked: traits"] += 1

    def _change_is_earned(self, key):
        [(review, dimension, parameter, before, after, outcome)] = self._rows(
            'SELECT review_id, dimension, parameter, "before", "after", outcome_id '
            "FROM growth_change WHERE id = ?",
            key,
        )
        stood, moved = self._stepped.get((review, dimension, parameter), (before, 0))
        moved += abs(after - before)
        self._stepped[review, dimension, parameter] = stood, moved
        if moved > (2 if parameter == "baseline" else stood / 10) + 1e-6:
            raise Violation("growth", f"one review moved {dimension}'s {parameter} by {moved}")
        if _sittings(self._rows(_CITED, "growth_change", key), "owner", "receipt") < 3:
            raise Violation("growth", f"{key} was applied on fewer than three interactions")
        confirmed = self._rows(
            "SELECT prediction_id, registered_at FROM outcome "
            "JOIN prediction ON prediction.id = prediction_id WHERE outcome.id = ? AND confirmed",
            outcome,
        )
        proofs = [at for _, role, at in self._rows(_CITED, "outcome", outcome) if role != "kin"]
        if not (confirmed and proofs and min(proofs) > confirmed[0][1]):
            raise Violation("growth", f"{key} rests on no prediction that came true afterwards")
        if (paid := (confirmed[0][0], dimension, parameter)) in self._spent:
            raise Violation("growth", f"{key} was paid for with a check that was spent")
        self._spent.add(paid)
        self._counts["checked: applied changes"] += 1


def _sittings(cited, *roles):
    times = sorted(datetime.fromisoformat(at) for _, role, at in cited if role in roles)
    return bool(times) + sum(later - earlier > _SITTING_GAP for earlier, later in pairwise(times))
