"""Traits, hypotheses, predictions, reviews and changes."""

from store.database import Database
from store.history import History


class Growth:
    def __init__(self, db: Database, history: History) -> None:
        self._db = db
