"""How Kin means to be present, and what it has chosen."""

from store.database import Database
from store.history import History


class Stances:
    def __init__(self, db: Database, history: History) -> None:
        self._db = db
