"""All that Kin keeps, in one SQLite file. `Store` gathers its ledgers."""

from pathlib import Path
from typing import Any

from store.affect import Curves, Phases, Signals
from store.appraisals import Appraisals, Understandings
from store.bond import Bond
from store.commands import Commands
from store.concerns import Concerns
from store.database import Database
from store.desires import Desires
from store.digests import Digests
from store.explorations import Explorations
from store.growth import Growth
from store.habits import Habits
from store.history import History
from store.hosts import Hosts
from store.jobs import Jobs
from store.knowledge import Knowledge
from store.ledger import Ledger
from store.links import Links
from store.marks import Marks
from store.observations import Observations
from store.outbox import Bubbles, Outbox
from store.plans import Plans
from store.search import Search
from store.segments import Segments
from store.shares import Shares
from store.sources import Sources
from store.stances import Stances
from store.tiers import Tiers
from store.timeline import Timeline
from store.tombstones import Tombstones
from store.usage import Usage
from store.vectors import Vectors
from store.work import Work
from store.works import Works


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
        self.links = Links(db)
        self.habits = Habits(db, history)
        self.segments = Segments(db, history)
        self.hosts = Hosts(db)
        self.work = Work(db, history)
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
        self.marks = Marks(db)

        self.mind_ledgers = [
            each.name
            for each in (
                self.curves,
                self.signals,
                self.phases,
                self.concerns,
                self.desires,
                self.stances,
            )
        ]

    def close(self) -> None:
        """For a copy, which only the calling thread has opened."""
        self.db.disconnect()

    def revision(self) -> int:
        """The last change to what a proposal may touch."""
        return self.history.last_revision(self.mind_ledgers)

    @property
    def ledgers(self) -> dict[str, Ledger[Any]]:
        """Every ledger by name, so that what walks the evidence misses none."""
        return self.history.ledgers
