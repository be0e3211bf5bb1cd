"""Habits and preferences that the owner changed in chat, and the silences that they allowed."""

from peewee import fn

from kind.mind.contact.habits import Habit, HabitName, Silence
from kind.mind.sources import Source
from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.db.rows import ROWID


class Silences(Ledger[Silence]):
    name = "silence"
    record = Silence

    def id_for(self, source: Source) -> str:
        return source.id.replace("src_", "sil_")


class Habits(Ledger[Habit]):
    name = "habit"
    record = Habit
    prose = ("value",)

    def __init__(self, db: Database, history: History) -> None:
        super().__init__(db, history)
        self.silences = Silences(db, history)

    def id_for(self, source: Source, name: HabitName) -> str:
        """Derives a change's id, so that a message answered twice changes a habit once."""
        return f"{source.id.replace('src_', 'hab_')}_{name}"

    def standing(self) -> list[Habit]:
        """Returns only the last valid change of each habit, since years bring hundreds."""

        def build() -> object:
            valid = (self.c.undone == 0, self.c.needs_review == 0)
            last = self.table.select(fn.MAX(self.c.at)).where(*valid).group_by(self.c.name)
            return self._where(*valid, self.c.at.in_(last)).order_by(ROWID)

        return self._select(build)
