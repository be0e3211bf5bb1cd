"""All of Kin's data, in one SQLite file. `Store` gathers its tables."""

from pathlib import Path
from typing import Any

from store.db.database import Database
from store.db.history import History
from store.db.ledger import Ledger
from store.forget.tombstones import Tombstones
from store.search.vectors import Vectors
from store.search.word_index import Search
from store.tables.affect import Curves, Phases, Signals
from store.tables.appraisals import Appraisals, Understandings
from store.tables.bond import Bond
from store.tables.commands import Commands
from store.tables.concerns import Concerns
from store.tables.desires import Desires
from store.tables.digests import Digests
from store.tables.explorations import Explorations
from store.tables.growth import Growth
from store.tables.habits import Habits
from store.tables.hosts import Hosts
from store.tables.jobs import Jobs
from store.tables.knowledge import Knowledge
from store.tables.observations import Observations
from store.tables.outbox import Bubbles, Outbox
from store.tables.pairings import ChannelPairings
from store.tables.plans import Plans
from store.tables.reminders import Reminders
from store.tables.segments import Segments
from store.tables.shares import Shares
from store.tables.singletons import Singletons
from store.tables.sources import Sources
from store.tables.stances import Stances
from store.tables.tasks import Tasks
from store.tables.tiers import Tiers
from store.tables.timeline import Timeline
from store.tables.usage import Usage
from store.tables.works import Works


class Store:
    def __init__(self, path: Path) -> None:
        self.db = db = Database(path)
        self.read, self.write = db.read, db.write

        self.sources = Sources(db)
        self.tombstones = Tombstones(db)
        self.history = history = History(db)
        self.curves = Curves(db, history)
        self.signals = Signals(db, history)
        self.phases = Phases(db, history)
        self.understandings = Understandings(db, history)
        self.appraisals = Appraisals(db, history)
        self.concerns = Concerns(db, history)
        self.desires = Desires(db, history)
        self.outbox = Outbox(db, history)
        self.bubbles = Bubbles(db)
        self.knowledge = Knowledge(db, history)
        self.digests = Digests(db, history)
        self.tiers = Tiers(db, history)
        self.pairings = ChannelPairings(db)
        self.habits = Habits(db, history)
        self.segments = Segments(db, history)
        self.hosts = Hosts(db)
        self.tasks = Tasks(db, history)
        self.reminders = Reminders(db, history)
        self.explorations = Explorations(db, history)
        self.observations = Observations(db, history)
        self.shares = Shares(db, history)
        self.works = Works(db, history)
        self.plans = Plans(db, history)
        self.growth = Growth(db, history)
        self.bond = Bond(db)
        self.stances = Stances(db, history)
        self.search = Search(db)
        self.vectors = Vectors(db)
        self.jobs = Jobs(db)
        self.timeline = Timeline(db, self.sources)
        self.commands = Commands(db)
        self.usage = Usage(db)
        self.singletons = Singletons(db)

        mind = (self.curves, self.signals, self.phases, self.concerns, self.desires, self.stances)
        self.mind_ledgers = [ledger.name for ledger in mind]

    def close(self) -> None:
        """Closes this thread's connection. Meant for a copy that no other thread has opened."""
        self.db.disconnect()

    def revision(self) -> int:
        """Returns the last revision of the ledgers that a proposal may change."""
        return self.history.last_revision(self.mind_ledgers)

    @property
    def ledgers(self) -> dict[str, Ledger[Any]]:
        """Every ledger by name, so that code which follows evidence misses none."""
        return self.history.ledgers
