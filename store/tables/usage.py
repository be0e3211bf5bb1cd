"""Every model call, counted by role."""

from datetime import datetime

from peewee import fn

from kind.mind.budget import ModelCall, Spend
from store.db.rows import COUNT, Rows


class Usage(Rows[ModelCall]):
    name = "model_call"
    record = ModelCall

    def add(self, call: ModelCall) -> None:
        self._insert(self._row(call))

    def between(self, start: datetime, end: datetime) -> dict[str, Spend]:
        def by_role(start: object, end: object) -> object:
            tokens = self.c.prompt_tokens + self.c.completion_tokens
            query = self.table.select(self.c.role, COUNT, fn.SUM(tokens), fn.MAX(tokens))
            return query.where(self.c.at >= start, self.c.at < end).group_by(self.c.role)

        return {
            role: Spend(calls=calls, tokens=total, largest_call=largest)
            for role, calls, total, largest in self.db.run(by_role, start, end).fetchall()
        }

    def calls_since(self, start: datetime) -> list[ModelCall]:
        return self._select(lambda start: self._where(self.c.at >= start), start)

    def tokens_between(self, start: datetime, end: datetime) -> int:
        def build(start: object, end: object) -> object:
            query = self.table.select(fn.SUM(self.c.prompt_tokens + self.c.completion_tokens))
            return query.where(self.c.at >= start, self.c.at < end)

        return int(self.db.scalar(build, start, end) or 0)
