"""An observation says that a run read one place on the computer. It holds none of the text."""

from kind.records import Entry, Time


class Observation(Entry):
    exploration_id: str
    place: str
    sha256: str
    version: int
    at: Time


def next_version(last: Observation | None, sha256: str) -> int:
    """Returns a place's version, which rises only if its content changed since the last read."""
    if last is None:
        return 1
    return last.version if last.sha256 == sha256 else last.version + 1
