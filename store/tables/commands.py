"""Idempotency for hosts' commands: stores each first result, so that a repeat changes nothing."""

from collections.abc import Callable
from hashlib import sha256

from kind.errors import Conflict
from kind.records import Record
from store.db.rows import R, Rows


class Command(Record):
    id: str
    fingerprint: str
    result: str


class Commands(Rows[Command]):
    name = "command"
    record = Command

    def once(self, command_id: str, content: str, shape: type[R], run: Callable[[], R]) -> R:
        """Calls `run`, or returns its stored first result. Runs in the caller's transaction."""
        fingerprint = sha256(content.encode()).hexdigest()
        if first := self.find(command_id):
            if first.fingerprint != fingerprint:
                raise Conflict(
                    f"conflict: command_id {first.id} was used for other content",
                    zh=f"编号 {first.id} 已经用在别的内容上了",
                )
            return shape.model_validate_json(first.result)
        result = run()
        done = Command(id=command_id, fingerprint=fingerprint, result=result.model_dump_json())
        self._insert(self._row(done))
        return result
