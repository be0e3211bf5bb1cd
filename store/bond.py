"""The bond: a ledger that only rises."""

from store.database import Database
from store.history import History


class Bond:
    def __init__(self, db: Database, history: History) -> None:
        self._db = db
