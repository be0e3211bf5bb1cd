"""The check that a daily reminder fires once a day, at its time on the owner's wall clock."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from tests.sim.records import Violation


@dataclass
class Daily:
    """Each round is named by its local date."""

    wall: time
    first: date
    set_at: datetime
    came: set[date] = field(default_factory=set)
    excused: set[date] = field(default_factory=set)  # these may come or not
    upset: bool = False  # by a clock or a zone, since the last tick
    was_upset: bool = False  # ever


class Repeats:
    def __init__(self, rows, clock, records, quiet):
        self._rows, self._clock, self._records, self._quiet = rows, clock, records, quiet
        self._revision = 0

    def committed(self):
        """Whenever one fires, its hour has come, and that day's round has not."""
        select = "SELECT revision, entry_id, action FROM change WHERE ledger = ? AND revision > ?"
        for revision, key, action in self._rows(select, "reminder", self._revision):
            self._revision = max(self._revision, revision)
            if action == "fire" and (daily := self._records.dailies.get(key)):
                day = self._last_round(daily)
                if day in daily.came or day < daily.first:
                    raise Violation("wall time", f"{key}, for {daily.wall}, fired at {self._now()}")
                daily.came.add(day)
                counts = self._records.counts
                counts["checked: rounds of a repeat"] += 1
                counts["checked: rounds after a wrong clock or a new zone"] += daily.was_upset

    def none_overdue(self):
        """Once a tick's work is done, only quiet hours hold back a round whose hour has come."""
        for key, daily in self._records.dailies.items():
            day = self._last_round(daily)
            if daily.upset:  # the hour may have been over as soon as the clock read differently
                daily.excused.add(day)
                daily.upset = False
            owed = day >= daily.first and day not in daily.came | daily.excused
            if owed and not self._quiet(self._clock.now()):
                raise Violation("wall time", f"{key}, for {daily.wall}, is silent at {self._now()}")

    def upset(self, set_back=False, spell=False):
        """After a short setback, rounds that have come need not come again. After a spell, must."""
        for daily in self._records.dailies.values():
            daily.upset = daily.was_upset = True
            if set_back:
                early = {day for day in daily.came if day >= self._last_round(daily)}
                daily.came -= early
                daily.excused |= set() if spell else early
            if spell and daily.set_at > self._clock.now():
                daily.first = self._now().date()
            # Or a later spell would be taken for the one in which it was set.
            daily.set_at = min(daily.set_at, self._clock.now())

    def _last_round(self, daily):
        today = self._now().date()
        due_at = datetime.combine(today, daily.wall, self._records.zone).astimezone(UTC)
        return today if due_at <= self._clock.now() else today - timedelta(days=1)

    def _now(self):
        return self._clock.now().astimezone(self._records.zone)
