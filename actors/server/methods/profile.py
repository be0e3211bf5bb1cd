"""Serves the methods for the profile and its facts."""

from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.forget import service
from actors.services.intake import receive
from actors.services.knowledge import corrections, facts, instructions, profile
from actors.services.mind.writer import MindWriter
from kind.errors import Conflict, Invalid
from kind.mind.history import HOST, OWNER
from kind.mind.knowledge.facts import TRUE_ONCE, Fact
from kind.mind.knowledge.profile import HEADINGS
from kind.mind.sources import Role, Source, new_source
from kind.protocol import profile as p


@reads(p.PROFILE)
def read(request: p.ProfileRequest, world: World) -> p.Profile:
    ledger, shown = world.store.knowledge.facts, {line.id for line in profile.lines(world)}
    lines = list(ledger.profile_lines(request.limit + 1))
    found = {fact.id: fact for fact in ledger.by_ids(line.id for line in lines[: request.limit])}
    sections = [
        p.ProfileSection(
            key=key,
            heading=heading.say(world.settings.language),
            facts=[
                _profile_fact(found[line.id], line.id in shown, world)
                for line in lines
                if line.heading == key and line.id in found
            ],
        )
        for key, heading in HEADINGS.items()
    ]
    return p.Profile(
        sections=[s for s in sections if s.facts], truncated=len(lines) > request.limit
    )


def _profile_fact(fact: Fact, in_prompt: bool, world: World) -> p.ProfileFact:
    wordings = [fact]
    for each in wordings:
        wordings += world.store.knowledge.facts.corrected_into(each.id)
    cited = dict.fromkeys(key for each in reversed(wordings) for key in each.evidence_ids)
    return p.ProfileFact(**dict(fact), in_prompt=in_prompt, source_ids=list(cited))


@writes(p.FACT_ADD)
def add_fact(request: p.FactRequest, world: World) -> p.FactAdded:
    def run() -> p.FactAdded:
        writer = MindWriter(world, HOST)
        evidence = sorted(writer.evidence(request.evidence_ids), key=lambda each: each.at)
        if any(source.role is not Role.OWNER for source in evidence):
            raise Invalid(
                "evidence_ids: a fact rests only on the owner's own messages",
                zh="事实只能以你自己的消息为依据",
            )
        return _save(request, evidence, writer, world)

    asked = request.model_dump_json(exclude_defaults=True)
    return world.store.commands.once(request.command_id, f"fact {asked}", p.FactAdded, run)


@writes(p.PROFILE_ADD)
def add_line(request: p.LineRequest, world: World) -> p.FactAdded:
    ledger = world.store.knowledge.facts
    said, is_new = _owner_says(request.id, request.text, world)
    made = [fact for fact in ledger.with_text(request.text) if said.id in fact.evidence_ids]
    if not is_new and (made := made or ledger.citing([said.id])):
        return p.FactAdded(fact_id=made[0].id)  # it may have been changed or lifted since
    if made:  # the rules have just read it as an instruction
        request = request.replace(kind=made[0].kind)
    return _save(request, [said], MindWriter(world, OWNER), world)


@writes(p.FACT_CORRECT)
def correct(request: p.FactCorrection, world: World) -> p.FactAdded:
    ledger = world.store.knowledge.facts
    wrong = ledger.get(request.fact_id)
    said, is_new = _owner_says(request.id, request.text, world)
    if not is_new:
        if wrong.replaced_by and wrong.replaced_by in {f.id for f in ledger.citing([said.id])}:
            return p.FactAdded(fact_id=wrong.replaced_by)
        raise _reused(request.id)
    _require_true(wrong)
    service.revise_jobs(set(), world)
    return p.FactAdded(fact_id=corrections.correct(wrong, request.text, [said], OWNER, world).id)


@writes(p.FACT_REWEIGH)
def reweigh(request: p.ReweighRequest, world: World) -> Fact:
    fact = world.store.knowledge.facts.get(request.fact_id)
    _require_true(fact)
    return facts.reweigh(fact, request.importance, world)


@writes(p.FACT_LIFT)
def lift(request: p.FactChange, world: World) -> Fact:
    ledger = world.store.knowledge.facts
    if (fact := ledger.get(request.fact_id)).kind != "instruction":
        raise Invalid(
            "only an instruction can be lifted: correct a fact, or forget it",
            zh="只有你提的要求才能收回；事实可以更正，或者忘掉",
        )
    if fact.state == "current":
        facts.lift(fact, None, OWNER, world)
    return ledger.get(fact.id)


def _save(
    request: p.FactRequest | p.LineRequest, evidence: list[Source], writer: MindWriter, world: World
) -> p.FactAdded:
    fields = request.model_dump(include={"kind", "subject", "importance", "cues"})
    fact = facts.new_fact(request.text, evidence[0], world, **fields)
    if fact.kind == "instruction":
        fact = instructions.with_named_ban(fact)
    saved = facts.save_fact(fact, "new", None, evidence, writer, world)
    if "importance" in request.model_fields_set:
        facts.reweigh(saved, request.importance, world)
    return p.FactAdded(fact_id=saved.id)


def _require_true(fact: Fact) -> None:
    if fact.state not in TRUE_ONCE:
        instead = f"; {fact.replaced_by} took its place" if fact.replaced_by else ""
        raise Conflict(
            f"conflict: {fact.id} no longer holds{instead}",
            zh=f"这一条已经不作数了（{fact.id}），请改现在的那一条",
        )


def _reused(message_id: str) -> Conflict:
    return Conflict(
        f"conflict: the id {message_id} was used for other content",
        zh=f"编号 {message_id} 已经用在别的内容上了",
    )


def _owner_says(message_id: str, text: str, world: World) -> tuple[Source, bool]:
    """Saves the text as a message of the owner's, and says whether it is new."""
    new = new_source(message_id, Role.OWNER, text, world.now())
    is_new = world.store.sources.find(new.id) is None
    receive.receive(world, [new])
    saved = world.store.sources.find(new.id)
    if saved is None or saved.text != text:
        raise _reused(message_id)
    return saved, is_new
