"""Updates concerns from what the owner says about their events."""

from datetime import UTC, date, datetime, time, timedelta

from kind.judge.interface import Situation
from kind.judge.rules import anniversaries, events, signals, tables
from kind.judge.rules.events import Mention, News
from kind.judge.rules.matching import Hit, Passage, plain
from kind.mind import concerns
from kind.mind.concerns import OPEN, Concern, ConcernKind, ConcernMove
from kind.mind.contact.gate import day_start
from kind.mind.sources import Role, Source
from kind.mind.times.reading import When
from kind.records import Basis

_EVENING = time(19)
_CHECK_IN_AFTER = timedelta(hours=3)
_STILL_THE_SUBJECT = timedelta(days=1)
_HORIZON = timedelta(days=366)
# A pasted timetable must not become dozens of follow-ups.
_MAX_MOVES = 5
_CONFIDENCE = 0.8


class ConcernTracker:
    """Tracks the open concerns as messages are read, with one move for each change."""

    def __init__(self, situation: Situation) -> None:
        self._settings = situation.settings
        self._conversation = [*situation.recent, *situation.subject]
        about_events = (
            each for each in situation.mind.concerns if not (each.owner_request or each.yearly)
        )
        self._open = {each.id: each for each in about_events if each.state in OPEN}
        self._moves: dict[str, ConcernMove] = {}

    @property
    def moves(self) -> list[ConcernMove]:
        return list(self._moves.values())[:_MAX_MOVES]

    def read(self, source: Source, passage: Passage) -> None:
        local = source.at.astimezone(self._settings.timezone)
        if alarm := signals.danger(passage):
            self._check_in(source, alarm, local)
            return
        for each in anniversaries.read(passage, local.date()):
            reason = tables.say("coming", self._settings.language, word=each.hit.word)
            move = concerns.anniversary(each.topic, each.hit.quote, each.yearly, source.id, reason)
            self._moves[f"yearly:{each.topic}"] = move
        mentions = events.read(passage, local)
        if not mentions and (name := self._just_spoken_of(source)):
            mentions = list(filter(None, [events.unnamed_change(name, passage, local)]))
        for mention in mentions:
            if mention.news in (News.OVER, News.CANCELLED):
                self._close(source, mention, local)
            elif mention.news is News.PUT_OFF:
                self._put_off(source, mention, local)
            else:
                self._expect(source, mention, local)
        if not mentions and (hit := events.answer(passage)):
            self._answered(source, hit)

    def _check_in(self, source: Source, alarm: Hit, local: datetime) -> None:
        waiting = (
            each
            for each in self._open.values()
            if each.key.startswith("distress:") and not each.fell_due
        )
        if concern := next(waiting, None):
            self._change(concern, source, "distress", alarm, intensity=95)
            return
        self._create(
            source,
            "distress",
            alarm,
            key=f"distress:{local.date()}",
            kind=ConcernKind.DISTRESS,
            topic=tables.say("distress_topic", self._settings.language),
            intensity=95,
            due_at=source.at + _CHECK_IN_AFTER,
        )

    def _expect(self, source: Source, mention: Mention, local: datetime) -> None:
        known = self._about(mention.name)
        moved = known[0] if known and mention.news is News.MOVED else None
        if moved and (old := mention._replace(dating=mention.hit.before).when(local)):
            moved = next((each for each in known if self._day(each) == old.day), moved)
        # A time with no day belongs to the event that is already expected.
        expected = moved or next((each for each in known if not each.fell_due), None)
        when = mention.when(local, self._day(expected) if expected else None)
        length = timedelta(hours=mention.event.hours)
        due_at = when and _over_at(when, length, local)
        if moved and when and when.day <= local.date() and due_at is None:
            due_at = source.at + length  # brought forward, and over already
        if when is None or due_at is None:
            return
        same = moved or next((each for each in known if self._day(each) == when.day), None)
        if same is None and (waiting := [each for each in known if each.due_at is None]):
            same = moved = waiting[0]  # it was put off, and here is its new date
        if same is None:
            if when.day == local.date() and not when.clock and self._reported(mention.name, local):
                return
            self._create(
                source,
                "coming",
                mention.hit,
                key=f"{mention.name}:{when.day}",
                kind=mention.event.kind,
                topic=_topic(mention),
                intensity=mention.event.intensity,
                due_at=due_at,
            )
        elif moved or (when.exact and due_at != same.due_at and not mention.under_way):
            changes = {"due_at": due_at, "content": mention.hit.quote}
            self._change(same, source, "moved", mention.hit, **changes)
        elif when.clock and same.due_at and due_at > same.due_at and self._undated(same):
            self._change(same, source, "moved", mention.hit, due_at=due_at)
        else:
            intensity = max(same.intensity, mention.event.intensity)
            self._change(same, source, "mentioned", mention.hit, intensity=intensity)

    def _put_off(self, source: Source, mention: Mention, local: datetime) -> None:
        dated = [each for each in self._about(mention.name) if each.due_at]
        if when := mention.when(local):
            dated = [each for each in dated if self._day(each) == when.day]
        if dated:
            self._change(dated[0], source, "put_off", mention.hit, due_at=None, put_off=True)

    def _just_spoken_of(self, source: Source) -> str | None:
        """Returns the coming event that "it" would mean: the only one named in the last day."""
        names = {
            events.named(each.topic)
            for each in self._open.values()
            if not each.fell_due and source.at - each.felt_at < _STILL_THE_SUBJECT
        } - {None}
        return names.pop() if len(names) == 1 else None

    def _close(self, source: Source, mention: Mention, local: datetime) -> None:
        candidates = self._about(mention.name)
        if when := mention.when(local):
            # A bare weekday reads as the coming one, but news of it may be of the last.
            days = (when.day, when.day - timedelta(weeks=when.day > local.date()))
            candidates = [each for each in candidates if self._day(each) in days]
        if mention.news is News.OVER:
            begun = [each for each in candidates if self._day(each) <= local.date()]
            candidates = sorted(begun, key=self._day, reverse=True) or candidates
            if not (mention.hit.of_owner or mention.early):
                candidates = [each for each in candidates if _of_another(each, mention)]
        if candidates:
            reason = "over" if mention.news is News.OVER else "cancelled"
            self._resolve(candidates[0], source, reason, mention.hit)

    def _answered(self, source: Source, hit: Hit) -> None:
        """Resolves the event that has just ended, if any, on words like "it went well"."""
        window = timedelta(hours=self._settings.concerns.half_life_hours)
        ended = [
            (each.due_at, each.id)
            for each in self._open.values()
            if each.due_at and events.named(each.topic)
            if source.at - window < each.due_at <= source.at + timedelta(hours=1)
        ]
        if ended:
            self._resolve(self._open[max(ended)[1]], source, "over", hit)

    def _reported(self, name: str, local: datetime) -> bool:
        """Whether the outcome was reported earlier today, so talk of it must not reopen it."""
        today = (
            Passage(each.text)
            for each in self._conversation
            if each.role is Role.OWNER and day_start(local, self._settings) <= each.at <= local
        )
        return any(
            events.answer(passage)
            or any(
                (each.name, each.news) == (name, News.OVER) for each in events.read(passage, local)
            )
            for passage in today
        )

    def _about(self, name: str) -> list[Concern]:
        """The open concerns about one kind of event, the one most likely meant first."""
        found = [each for each in self._open.values() if events.named(each.topic) == name]
        coming = sorted((each for each in found if not each.fell_due), key=self._day)
        past = sorted((each for each in found if each.fell_due), key=self._day, reverse=True)
        return coming + past

    def _day(self, concern: Concern) -> date:
        """The day on which the event starts. A key keeps the day that it was first set for."""
        name = events.named(concern.topic)
        length = timedelta(hours=tables.events().events[name].hours if name else 0)
        start = (concern.due_at or concern.created_at) - length
        return start.astimezone(self._settings.timezone).date()

    def _undated(self, concern: Concern) -> bool:
        due_at = concern.due_at
        return due_at is not None and due_at.astimezone(self._settings.timezone).time() == _EVENING

    def _create(self, source: Source, reason: str, hit: Hit, key: str, **fields: object) -> None:
        taken = {each.key for each in self._open.values()}
        while key in taken:
            key += "+"
        stated = {"content": hit.quote, "basis": Basis.EXPLICIT, "confidence": _CONFIDENCE}
        move = self._move(source, reason, hit, action="create", key=key, **stated, **fields)
        self._moves[key] = move
        self._open[key] = concerns.create(key, move, source.at)

    def _change(
        self, concern: Concern, source: Source, reason: str, hit: Hit, **changes: object
    ) -> None:
        move = self._move(source, reason, hit, action="update", concern_id=concern.id, **changes)
        if earlier := self._moves.get(concern.id):
            cited = tuple(dict.fromkeys((*earlier.evidence_ids, source.id)))[:100]
            move = earlier.replace(evidence_ids=cited, **changes)
        self._moves[concern.id] = move
        changes.pop("put_off", None)
        self._open[concern.id] = concern.replace(**changes)

    def _resolve(self, concern: Concern, source: Source, reason: str, hit: Hit) -> None:
        earlier = self._moves.pop(concern.id, None)
        if earlier is None or earlier.action != "create":
            move = self._move(source, reason, hit, action="resolve", concern_id=concern.id)
            self._moves[concern.id] = move
        del self._open[concern.id]

    def _move(self, source: Source, reason: str, hit: Hit, **fields: object) -> ConcernMove:
        said = tables.say(reason, self._settings.language, word=hit.word[:80])
        return ConcernMove.model_validate({"evidence_ids": (source.id,), "reason": said, **fields})


def _of_another(concern: Concern, mention: Mention) -> bool:
    return any(not hit.of_owner for hit in Passage(concern.content).hits(mention.event))


def _topic(mention: Mention) -> str:
    word = mention.hit.word
    start, end = next(mention.event.spans(plain(word)), (0, len(word)))
    return " ".join(word[start:end].lower().split())


def _over_at(when: When, length: timedelta, local: datetime) -> datetime | None:
    """Returns when the event is surely over, or None if it was over when the owner wrote."""
    if not local.date() <= when.day <= local.date() + _HORIZON:
        return None
    if when.clock:
        over = datetime.combine(when.day, when.clock, local.tzinfo).astimezone(UTC) + length
        return over if over > local else None
    evening = datetime.combine(when.day, _EVENING, local.tzinfo).astimezone(UTC)
    return max(evening, local.astimezone(UTC) + length)
