"""How Kin means to be present, and what it has chosen."""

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
        """Those that are sound too, the intent first."""

        def build(now: object) -> object:
            live = self._where(self.c.expires_at > now, self.c.needs_review == 0)
            return live.order_by(self.c.id.desc())

        return self._select(build, now)
