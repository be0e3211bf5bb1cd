"""What must always hold. The database is read on a connection of its own, with no code of Kin's."""

import sqlite3
from datetime import timedelta

from tests.sim import words
from tests.sim.ledgers import Ledgers
from tests.sim.records import Violation
from tests.sim.repeats import Repeats

# A run proves nothing by a check whose count is still nought.
EXERCISED = (
    "checked: acknowledged records",
    "checked: reminders that came",
    "checked: rounds of a repeat",
    "checked: rounds after a wrong clock or a new zone",
    "checked: deliveries",
    "checked: answered messages",
    "reconciles",
    "checked: unasked bubbles",
    "checked: desires held by quiet hours",
    "checked: desires held by a lock",
    "checked: derived records",
    "checked: traits",
    "checked: applied changes",
    "checked: rises of XP",
    "checked: background calls",
    "checked: jobs held by the budget",
    "checked: jobs drained",
)
_NEVER_BUDGETED = ("reply", "disown", "show_that_you_are_there")
_UNDER_WAY = {
    "jobs": "SELECT kind || ' ' || state || ': ' || ifnull(error, '') FROM job",
    "messages": "SELECT id FROM message WHERE state = 'pending'",
    "bubbles": "SELECT id FROM bubble WHERE state IN ('unsent', 'sending')",
    "desires": "SELECT id FROM desire WHERE state = 'in_progress'",
    "explorations": "SELECT id FROM exploration WHERE state = 'running'",
}


class Checks:
    def __init__(self, database, setting, clock, records):
        self._db = sqlite3.connect(database, isolation_level=None)
        self._setting, self._clock, self._records = setting, clock, records
        self._counts = records.counts
        self._texts, self._early = set(), set()
        self.ledgers = Ledgers(self.rows, records)
        self.repeats = Repeats(self.rows, clock, records, self._quiet)

    def rows(self, sql, *params):
        return self._db.execute(sql, params).fetchall()

    def close(self):
        self._db.close()

    def restarted(self):
        self._still_there(self._records.unchecked)
        self._records.unchecked.clear()

    def ended(self):
        self._still_there(self._records.kept)
        self._all_answered()
        self._nothing_owed()
        self.ledgers.sweep()

    def _still_there(self, keys):
        kept = self._records.kept
        for table, key, column in filter(kept.__contains__, keys):
            found = self.rows(f"SELECT {column} FROM {table} WHERE id = ?", key)
            if found != [(kept[table, key, column],)]:
                raise Violation("lost", f"the {table} {key} was acknowledged, and is now {found}")
            self._counts["checked: acknowledged records"] += 1

    def _all_answered(self):
        """By a reply, or by a notice that says why there will be none."""
        cited = self.rows(
            "SELECT source_id FROM message JOIN change ON ledger = 'message' AND entry_id = "
            "message.id JOIN evidence ON evidence.revision = change.revision WHERE kind = 'reply' "
            "OR (kind = 'notice' AND change.reason = 'filtered')"
        )
        if owed := self._records.questions - {key for (key,) in cited}:
            raise Violation("lost", f"these messages were never answered: {sorted(owed)}")
        self._counts["checked: answered messages"] += len(self._records.questions)

    def _nothing_owed(self):
        """Only a platform that refuses a bubble, or cannot say what became of it, may lose it."""
        records, excused = self._records, []
        for key, text, state in self.rows("SELECT id, text, state FROM bubble"):
            if state == "accepted" and key not in records.arrived and text in records.written:
                raise Violation("lost", f"{key} is on record as accepted, and never arrived")
            if key in records.refused or state == "unconfirmed":
                excused.append(text)
        accounted = "\n".join(t for t in (*records.arrived.values(), *excused) if "Errand" in t)
        for text, due_at in records.reminders.items():
            if due_at and due_at < self._clock.now():
                if text not in accounted:
                    raise Violation("lost", f"the reminder {text!r} never came")
                self._counts["checked: reminders that came"] += 1

    def leaving(self, text):
        """Telegram is told no id. A bubble must be on record before it leaves, so it is there."""
        select = "SELECT id FROM bubble WHERE state IN ('sending', 'unconfirmed') AND text = ?"
        found = self.rows(f"{select} ORDER BY state, rowid DESC", text)
        return found[0][0] if found else text

    def delivered(self, bubble_id, text, at):
        records = self._records
        records.note(bubble_id, text, at)
        once_only = text in records.written or any(
            due_at and errand not in self._early for errand, due_at in _errands(text, records)
        )
        if bubble_id in records.arrived or (once_only and text in self._texts):
            raise Violation("twice", f"{bubble_id} was delivered again: {text!r}")
        records.arrived[bubble_id] = text
        self._texts.add(text)
        self._counts["checked: deliveries"] += 1
        if not self._was_asked_for(bubble_id, text):
            self._counts["checked: unasked bubbles"] += 1
            # The terminal may be read long after a bubble was left there.
            hold = self._quiet(at) or (at == self._clock.now() and self._held())
            if hold == "lock" and self._is_grave_care(bubble_id):
                hold = "pause" if records.paused else None
            if hold:
                raise Violation(hold, f"{bubble_id} went unasked at {at.astimezone(records.zone)}")

    def _is_grave_care(self, bubble_id):
        """Of all that this owner tells, only surgery is asked about under a lock."""
        return self.rows(
            "SELECT 1 FROM message JOIN desire ON desire.id = desire_id "
            "JOIN concern ON instr(concern_ids, concern.id) "
            "WHERE message.id = ? AND concern.kind = 'care' AND concern.intensity >= 80",
            bubble_id.rpartition("-")[0],
        )

    def _was_asked_for(self, bubble_id, text):
        """Kin's own label counts only for its templates, and a reminder's never by itself."""
        if text in self._records.written:
            return self._records.written[text] == "answer"
        select = "SELECT kind FROM message WHERE id = ?"
        [(kind,)] = self.rows(select, bubble_id.rpartition("-")[0])
        if kind == "reminder":
            return any(_errands(text, self._records)) or any(e in text for e in words.ERRANDS)
        return kind != "proactive"

    def time_passed(self):
        """A lock that has lapsed stays so, even if the clock is then set back."""
        records, since = self._records, self._clock.now() - self._setting.lock_lasts
        for title in [title for title, at in records.locks.items() if at <= since]:
            del records.locks[title]

    def set_back(self, by, spell):
        """What was dated by the old clock keeps its age. A reminder that came too early is owed."""
        records, now = self._records, self._clock.now()
        records.locks |= {title: at - by for title, at in records.locks.items() if at > now}
        records.billed = [(at, tokens) for at, tokens in records.billed if at <= now]
        self.repeats.upset(set_back=True, spell=spell)
        if spell:
            early = [text for text, due_at in records.reminders.items() if due_at and due_at > now]
            self._early.update(early)

    def at_rest(self):
        """Counts the moments at which there was something to hold back."""
        if self.rows("SELECT 1 FROM desire WHERE state = 'wanted' AND kind = 'contact' LIMIT 1"):
            self._counts["checked: desires held by quiet hours"] += bool(
                self._quiet(self._clock.now())
            )
            self._counts["checked: desires held by a lock"] += self._held() == "lock"
        if self.rows("SELECT 1 FROM job WHERE state = 'parked' AND error LIKE '%budget%' LIMIT 1"):
            self._counts["checked: jobs held by the budget"] += 1

    def _quiet(self, at):
        start, end = self._records.quiet_hours.split("-")
        time = f"{at.astimezone(self._records.zone):%H:%M}"
        quiet = start <= time < end if start < end else not end <= time < start
        return "quiet hours" if quiet else None

    def _held(self):
        self.time_passed()
        if self._records.locks.keys() - self._records.released:
            return "lock"
        return "pause" if self._records.paused else None

    def model_called(self, task):
        self._counts[f"model calls: {task}"] += 1
        if task not in _NEVER_BUDGETED:
            today, budget = self._day(self._clock.now()), self._setting.daily_tokens
            spent = sum(tokens for at, tokens in self._records.billed if self._day(at) == today)
            if spent >= budget:
                raise Violation("budget", f"{task} began with {spent} of {budget} tokens spent")
            self._counts["checked: background calls"] += 1

    def model_billed(self, tokens):
        records, now = self._records, self._clock.now()
        lately = [bill for bill in records.billed if now - bill[0] < timedelta(days=3)]
        records.billed = [*lately, (now, tokens)]

    def _day(self, at):
        return at.astimezone(self._records.zone).date()

    def under_way(self):
        found = {name: [row[0] for row in self.rows(sql)] for name, sql in _UNDER_WAY.items()}
        return {name: rows[:5] for name, rows in found.items() if rows}


def _errands(text, records):
    """The reminders, set through a host, that a bubble is about."""
    key = text[text.find("Errand [") : text.rfind("]") + 1]
    return [(key, records.reminders[key])] if key in records.reminders else []
