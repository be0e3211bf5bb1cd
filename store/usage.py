"""Every model call, counted by role."""

from datetime import datetime
from typing import Any

from peewee import fn

from kind.mind.budget import CACHED_PER_TOKEN, ModelCall, Spend
from store.rows import COUNT, Rows


class Usage(Rows[ModelCall]):
    name = "model_call"
    record = ModelCall

    def add(self, call: ModelCall) -> None:
        self._insert(self._row(call))

    def since(self, start: datetime) -> dict[str, Spend]:
        def by_role(start: object) -> object:
            tokens = self._counted()
            query = self.table.select(self.c.role, COUNT, fn.SUM(tokens), fn.MAX(tokens))
            return query.where(self.c.at >= start).group_by(self.c.role)

        return {
            role: Spend(calls=calls, tokens=total, largest_call=largest)
            for role, calls, total, largest in self.db.run(by_role, start)
        }

    def tokens_between(self, start: datetime, end: datetime) -> int:
        def build(start: object, end: object) -> object:
            query = self.table.select(fn.SUM(self._counted()))
            return query.where(self.c.at >= start, self.c.at < end)

        return int(self.db.scalar(build, start, end) or 0)

    def _counted(self) -> Any:
        """A call's tokens, as the budget counts them."""
        cached = fn.MIN(self.c.cached_tokens, self.c.prompt_tokens)
        return self.c.prompt_tokens - cached + cached / CACHED_PER_TOKEN + self.c.completion_tokens
