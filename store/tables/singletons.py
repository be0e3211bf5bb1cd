"""Small records of the daemon's state, each stored as one JSON row of the `mark` table."""

from typing import Generic

from pydantic import Field, ValidationError

from config.models import ModelRole
from kind.mind.attention import Attention
from kind.mind.contact.gate import Pause
from kind.mind.setbacks import Reading
from kind.mind.sources import Source
from kind.records import Record, Time
from store.db.database import Database
from store.db.rows import R


class Life(Record):
    born_at: Time | None = None
    on_real_clock: bool = False


class Guide(Record):
    """How far the dashboard's first-visit guide has come."""

    begun: bool = False
    ended: bool = False


class ModelPauses(Record):
    causes: dict[ModelRole, str] = Field(default_factory=dict)


class Notices(Record):
    """For each notice, what it was last given about, so that it is given once."""

    about: dict[str, str] = Field(default_factory=dict)


class PendingForget(Record):
    """The preview that waits for the owner's yes, and the sources that a yes would erase."""

    message_id: str | None = None
    source_ids: tuple[str, ...] = ()


class LastOwnerMessage(Record):
    """When the owner last wrote, without the words, for when that message no longer says so."""

    source: Source | None = None


class Singleton(Generic[R]):
    def __init__(
        self, db: Database, name: str, record: type[R], if_damaged: R | None = None
    ) -> None:
        self._db, self._name, self._record = db, name, record
        self._if_damaged = if_damaged or record()

    def get(self) -> R:
        rows = self._db.rows("SELECT value FROM mark WHERE id = ?", self._name)
        try:
            return self._record.model_validate_json(rows[0][0] if rows else "{}")
        except ValidationError:
            self._db.report_damage(f"mark {self._name}")
            return self._if_damaged

    def set(self, value: R) -> None:
        self._db.check_save(value)
        self._db.damaged.discard(f"mark {self._name}")
        self._db.execute("REPLACE INTO mark VALUES (?, ?)", self._name, value.model_dump_json())


class Singletons:
    def __init__(self, db: Database) -> None:
        self.life = Singleton(db, "life", Life)
        self.clock = Singleton(db, "clock", Reading)
        # The owner may have asked for quiet, so damage must not end it.
        self.pause = Singleton(db, "pause", Pause, if_damaged=Pause(paused=True))
        self.attention = Singleton(db, "attention", Attention)
        self.model_pauses = Singleton(db, "model_pauses", ModelPauses)
        self.pending_forget = Singleton(db, "pending_forget", PendingForget)
        self.guide = Singleton(db, "guide", Guide)
        self.notices = Singleton(db, "notices", Notices)
