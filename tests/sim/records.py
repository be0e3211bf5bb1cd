"""What the owner, the judge and the platform know for themselves. The checks believe only this."""

from collections import Counter
from hashlib import sha256
from zoneinfo import ZoneInfo


class Violation(BaseException):
    """A check has failed. It is no `Exception`, so that Kin cannot take it for a failed job."""

    def __init__(self, check, detail):
        super().__init__(f"{check}: {detail}")
        self.check = check


class Records:
    def __init__(self, setting):
        self.counts = Counter()
        self.history = sha256()  # of all that was asked, sent and stored, in order
        self.kept = {}  # by table, id and column: what Kin has acknowledged
        self.unchecked = []  # those of them that have not been looked for since a restart
        self.forgotten = set()
        self.questions = set()  # the messages that are owed an answer
        self.reminders = {}  # by text: when it is due, or None if it repeats
        self.dailies = {}  # by id: the repeating ones that stand
        self.zone = ZoneInfo(setting.zone)
        self.locks = {}  # by a task's title: its last sign of life
        self.released = set()  # the titles of the tasks that the judge has called complete
        self.paused = False
        self.quiet_hours = setting.quiet_hours
        self.written = {}  # the judge's bubbles, each "unasked" or an "answer"
        self.arrived = {}  # by bubble id: its text
        self.refused = set()
        self.billed = []  # of late: when, and how many tokens
        self.next_source_id = None  # of a message that the owner has yet to send

    def note(self, *event):
        self.history.update(repr(event).encode())

    def acknowledged(self, table, key, column, value):
        self.kept[table, key, column] = value
        self.unchecked.append((table, key, column))

    def said(self, key, text):
        self.acknowledged("source", key, "text", text)
        self.counts["owner's messages"] += 1

    def let_go(self, key):
        self.kept.pop(("source", key, "text"), None)
        self.questions.discard(key)
