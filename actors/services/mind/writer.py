"""The only way for a judge or a host to change the mind: load, validate by the rules, save."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from pydantic import ValidationError

from actors.runtime.world import World
from actors.services.memory import continuity
from actors.services.mind import snapshot
from config.dimensions import Dimension
from config.language import Phrase
from kind.errors import Conflict, Invalid, NotFound
from kind.mind import concerns, desires, requests, sources
from kind.mind.affect import rhythm, scores, signals, stances
from kind.mind.affect.stances import ChoiceMove, Ground, IntentMove, Stance
from kind.mind.concerns import Concern
from kind.mind.continuity import Advice, Segment
from kind.mind.desires import Desire
from kind.mind.history import Cause
from kind.mind.proposal import Meaning, Understanding
from kind.mind.sources import Source
from kind.records import BLANK, Entry, Record, describe

R = TypeVar("R", bound=Record)

_SETTLED = Phrase("这件事已经有了着落", "Its concern is settled")
_RESTATED = Phrase("这件事更正过了", "Its concern has been corrected")


class MindWriter:
    """Writes for one author, inside the caller's transaction."""

    def __init__(
        self,
        world: World,
        judge: str,
        *,
        read_revision: int | None = None,
        citable: Collection[str] | None = None,
        agent_version: str | None = None,
        origin: str | None = None,
    ) -> None:
        self.refused: list[str] = []
        self._store, self._settings, self._now = world.store, world.settings, world.now()
        self._world = world
        self._author = (judge, agent_version, origin)
        self._citable = citable
        # The revisions that others wrote after this author had read.
        latest = self._store.revision()
        if read_revision is not None and read_revision > latest:
            raise Conflict(
                f"revision {read_revision} does not exist; the latest is {latest}",
                zh=f"没有版本 {read_revision}，最新的是 {latest}",
            )
        self._unread = range(0) if read_revision is None else range(read_revision + 1, latest + 1)

    @contextmanager
    def section(self, name: str, *also: type[Exception]) -> Iterator[None]:
        """Runs a block under a savepoint. A refusal rolls it back and is added to `refused`."""
        refusals: tuple[type[Exception], ...] = (Invalid, NotFound, *also)
        try:
            with self._store.write():
                yield
        except refusals as error:
            self.refused.append(f"{name}: {error}")

    def evidence(self, ids: Iterable[str]) -> list[Source]:
        cited = list(ids)
        shown = [each for each in cited if self._citable is None or each in self._citable]
        return sources.verify(cited, self._store.sources.by_ids(shown), self._now)

    def cause(self, action: str, reason: str, evidence: Sequence[Source]) -> Cause:
        return Cause(action, reason, self._now, evidence, *self._author)

    def score(
        self,
        dimension: Dimension,
        value: float | None,
        motivation: scores.Motivation | None,
        cause: Cause,
        fresh: Sequence[Source],
    ) -> None:
        """Moves a score. `fresh` is the part of the evidence that may justify the move."""
        curves, grown = self._store.curves, snapshot.effective_affect(self._world)
        curve = curves.find(dimension) or scores.at_rest(dimension, grown, self._now)
        self._check_unchanged(curve)
        used = self._store.history.already_cited(curves.name, dimension, [s.id for s in fresh])
        unused = [source for source in fresh if source.id not in used]
        moved = scores.move(curve, value, motivation, unused, grown, self._now)
        curves.save(moved.replace(grown=not moved.follows(self._settings.affect)), cause)

    def understanding(self, meaning: Meaning, evidence: Sequence[Source]) -> None:
        sources.verify_basis(meaning.basis, evidence)
        ledger = self._store.understandings
        entry = Understanding(
            id=ledger.new_id(), at=self._now, **meaning.non_null(*Meaning.model_fields)
        )
        ledger.save(entry, self.cause("create", "", evidence))

    def phase(self, move: rhythm.PhaseMove, cause: Cause) -> None:
        until = self._now + rhythm.STATED_FOR
        phases = self._store.phases
        if stated := phases.find(phases.ONLY):
            self._check_unchanged(stated)
        phases.save(rhythm.StatedPhase(id=phases.ONLY, phase=move.phase, until=until), cause)

    def signal(self, move: signals.SignalMove) -> None:
        evidence = self.evidence(move.evidence_ids)
        current = self._store.signals.find(move.kind)
        if move.minutes or (current and self._now < current.until):
            cause = self.cause("start" if move.minutes else "end", move.reason, evidence)
            self._store.signals.save(signals.apply(current, move, evidence), cause)

    def concern(self, move: concerns.ConcernMove) -> Concern:
        ledger, evidence = self._store.concerns, self.evidence(move.evidence_ids)
        sources.verify_basis(move.basis, evidence)
        if move.action == "create":
            existing = ledger.by_key(move.key or "")
            if move.yearly and not existing:
                existing = concerns.same_anniversary(move, ledger.yearly())
        else:
            existing = self._concern(move.concern_id or "")
        if existing:
            self._check_unchanged(existing)
            concern = concerns.apply(existing, move, self._settings.concerns, self._now)
        else:
            concern = concerns.create(ledger.id_for(move.key or ""), move, self._now)
        concern = concerns.dated(concern, existing, self._settings.timezone, self._now)
        if answered := concerns.needs_answer(existing, concern):
            earlier = self._store.sources.current(existing.evidence_ids if existing else ())
            requests.verify_answer(evidence, earlier)
        action = "merge" if existing and move.action == "create" else move.action
        if concern.needs_review and _restates(move.action, concern):
            concern = self._clear_review(concern, evidence)
        concern = ledger.save(concern, self.cause(action, move.reason, evidence))
        for desire in self._store.desires.live():
            asked = answered and desires.asks_for(desire, concern)
            if asked or desires.is_moot(desire, concern, self._now):
                cause = self.cause("abandon", _SETTLED.say(self._settings.language), evidence)
                self._store.desires.save(desires.step(desire, "abandon"), cause)
        return concern

    def desire(self, move: desires.DesireMove) -> Desire:
        ledger, evidence = self._store.desires, self.evidence(move.evidence_ids)
        if move.concern_ids:
            about = [self._concern(each) for each in move.concern_ids]
            declined = any(each.request_status is requests.DECLINED for each in about)
            if declined and move.action == "create" and move.kind is desires.DesireKind.CONTACT:
                raise Invalid(
                    "the request was declined, and is not to be brought up again",
                    zh="这个请求已经被拒绝，不会再提",
                )
            move = move.replace(concern_ids=tuple(each.id for each in about))
        action: str = move.action
        if move.action == "create":
            desire = desires.create(ledger.new_id(), move, self._now)
            valid = [each for each in ledger.live() if not each.needs_review]
            if kept := desires.duplicate(desire, valid, self._now):
                action, desire = "merge", desires.merge(kept, desire)
        else:
            existing = ledger.get(move.desire_id or "")
            self._check_unchanged(existing)
            desire = desires.apply(existing, move, self._now)
            if _restates(move.action, desire):
                desire = desire.replace(needs_review=False)
        return ledger.save(desire, self.cause(action, move.reason, evidence))

    def segment(self, advice: Advice) -> Segment:
        cause = self.cause("open", advice.reason, self.evidence(advice.evidence_ids))
        return continuity.start_segment(advice, cause, self._world)

    def stance(self, move: IntentMove | ChoiceMove) -> Stance:
        ledger, kind = self._store.stances, stances.kind_of(move)
        evidence, current = self.evidence(move.evidence_ids), ledger.find(kind)
        if current:
            self._check_unchanged(current)
        if not move.minutes:
            if current is None or current.expires_at <= self._now:
                raise Invalid(f"there is no {kind} to withdraw", zh=f"没有可以收回的 {kind}")
            # Its text is kept, so it must keep citing its sources.
            evidence += self._store.sources.named(current.evidence_ids)
            cause = self.cause("withdraw", move.reason, evidence)
            return ledger.save(current.replace(expires_at=self._now), cause)
        rests_on = move.rests_on if isinstance(move, ChoiceMove) else ()
        grounds, cited_sources = self._grounds(rests_on)
        stance = stances.state(move, grounds, self._now)
        in_force = snapshot.contact_state(self._world).signals
        if objection := stances.suppression_reason(stance, in_force, self._settings):
            raise Invalid(objection)
        return ledger.save(stance, self.cause("state", move.reason, [*evidence, *cited_sources]))

    def _grounds(self, ids: Sequence[str]) -> tuple[list[Ground], list[Source]]:
        """Resolves a choice's grounds and their sources, so that it is forgotten with them."""
        store, grounds, cited_sources = self._store, [], []
        traits = [trait.id for trait in store.growth.established()]
        for key in dict.fromkeys(ids):
            found = ((kind, store.ledgers[kind].find(key)) for kind in (*stances.GROUNDS, "trait"))
            kind, entry = next((each for each in found if each[1]), ("", None))
            if entry is None:
                if store.sources.find(key) is None:
                    raise NotFound(
                        f"{key} is the id of nothing on which a choice can rest",
                        zh=f"{key} 不能作为选择的依据",
                    )
                cited_sources += self.evidence([key])
            elif stances.is_current(kind, entry, traits, self._now):
                grounds.append(Ground(kind=kind, id=key))
                cited_sources += store.sources.current(entry.evidence_ids)
            else:
                fault = "under review" if entry.needs_review else "not current"
                raise Invalid(f"{kind} {key} is {fault}", zh=f"{key} 还待复核，或者已经不作数")
        return grounds, cited_sources

    def _clear_review(self, concern: Concern, evidence: Sequence[Source]) -> Concern:
        """Clears a concern's review flag, and abandons its flagged follow-ups for a new one."""
        ledger = self._store.desires
        for desire in ledger.live():
            if desire.follow_up and desire.needs_review and concern.id in desire.concern_ids:
                cause = self.cause("abandon", _RESTATED.say(self._settings.language), evidence)
                ledger.save(desires.step(desire, "abandon"), cause)
                concern = concern.replace(fell_due=False)
        return concern.replace(needs_review=False)

    def _concern(self, id_or_key: str) -> Concern:
        return self._store.concerns.by_key(id_or_key) or self._store.concerns.get(id_or_key)

    def _check_unchanged(self, entry: Entry) -> None:
        if entry.revision in self._unread:
            raise Conflict(
                f"conflict: {entry.id} changed at revision {entry.revision}",
                zh=f"{entry.id} 刚刚有了变化，请重新查看后再试",
            )


def validate_draft(schema: type[R], draft: object) -> R:
    """Validates one item of a model's answer. Raises `Invalid`, for a `section` to catch."""
    try:
        return schema.model_validate(draft)
    except ValidationError as error:
        raise Invalid(describe(error), zh=describe(error, "zh")) from None


def _restates(action: str, entry: Concern | Desire) -> bool:
    """Whether the action restates the entry in full, which clears its review flag."""
    return action in ("create", "update") and BLANK not in (entry.content, entry.topic)
