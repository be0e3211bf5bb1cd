"""The ledger of stances: Kin's current intent and choice."""

from datetime import datetime

from kind.mind.affect.stances import Stance
from store.db.ledger import Ledger


class Stances(Ledger[Stance]):
    name = "stance"
    record = Stance
    nested = ("dimensions", "rests_on")
    prose = ("text",)
    cumulative = False

    def unexpired(self, now: datetime) -> list[Stance]:
        """Returns the stances that are unexpired and not under review, the intent first."""

        def build(now: object) -> object:
            live = self._where(self.c.expires_at > now, self.c.needs_review == 0)
            return live.order_by(self.c.id.desc())

        return self._select(build, now)
