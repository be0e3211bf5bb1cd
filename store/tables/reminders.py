"""The ledger of reminders."""

from datetime import datetime

from kind.mind.reminders import Reminder, ReminderState
from store.db.ledger import Ledger


class Reminders(Ledger[Reminder]):
    name = "reminder"
    record = Reminder
    prose = ("text",)

    def ahead(self) -> list[Reminder]:
        """Returns the reminders that are set, soonest first."""
        return self._select(
            lambda: self._where(self.c.state == ReminderState.SET).order_by(self.c.due_at)
        )

    def due(self, now: datetime) -> list[Reminder]:
        def build(now: object) -> object:
            sound = self._where(self.c.state == ReminderState.SET, self.c.needs_review == 0)
            return sound.where(self.c.due_at <= now).order_by(self.c.due_at)

        return self._select(build, now)

    def under_review(self) -> list[Reminder]:
        return self._select(
            lambda: self._where(self.c.state == ReminderState.SET, self.c.needs_review == 1)
        )

    def later_than(self, now: datetime) -> list[Reminder]:
        """Returns those whose time is ahead, even if they have fired."""

        def build(now: object) -> object:
            standing = (self.c.state != ReminderState.CANCELLED, self.c.needs_review == 0)
            return self._where(*standing, self.c.due_at > now)

        return self._select(build, now)

    def outside(self, zone: str) -> list[Reminder]:
        """Returns the repeats whose next time was worked out in another zone."""

        def build(zone: object) -> object:
            repeats = self._where(self.c.state == ReminderState.SET, self.c.rrule.is_null(False))
            return repeats.where(self.c.zone.is_null() | (self.c.zone != zone))

        return self._select(build, zone)

    def citing(self, source_id: str) -> list[Reminder]:
        entries = sorted(self._history.entries_citing([source_id]))
        return [each for name, key in entries if name == self.name and (each := self.find(key))]
