"""Makes facts of the owner's standing statements, in messages that no model will read."""

from collections.abc import Sequence
from contextlib import suppress

from actors.consolidator import batching
from actors.runtime.payloads import ReadStatements
from actors.runtime.world import World
from actors.services.bond.sessions import is_own
from actors.services.knowledge import corrections, facts
from actors.services.memory import relevant
from actors.services.mind.writer import MindWriter
from actors.services.outbox.messages import enqueue_message
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Invalid
from kind.jobs import Job
from kind.judge.rules import RulesJudge, statements
from kind.judge.rules.statements import Correction, Statement
from kind.mind.history import OWNER
from kind.mind.knowledge.echoes import without_echoes
from kind.mind.knowledge.facts import Fact
from kind.mind.outbox import MessageKind
from kind.mind.sources import Role, Source
from kind.mind.text.words import language_of

_PAGE = 50
_PER_TRANSACTION = 3  # so that an owner's message never waits long for the write lock

_CORRECTED = Phrase("改好了：「{text}」", "Corrected: “{text}”")


def read_statements(payload: ReadStatements, job: Job, world: World) -> None:
    progress, last_seq = world.store.knowledge.backlog.progress, world.store.sources.last_seq()
    page = world.store.sources.owners_after(progress.get().statements, _PAGE)
    telling = list[Source]()
    by_rules = world.endpoint(ModelRole.CONSOLIDATE) is None
    # A model reads imported messages only once the owner has agreed to pay for that.
    unread = [each for each in page if by_rules or not batching.may_be_sent([each], world)]
    for source in without_echoes(unread, world.config.persona):
        if statements.read(source.text) or statements.correction(source.text):
            telling.append(source)
        if len(telling) == _PER_TRANSACTION:
            break
    more = len(telling) == _PER_TRANSACTION or len(page) == _PAGE
    with world.finishing(job):
        known = world.store.knowledge.facts.citing([source.id for source in telling])
        # A line that the owner wrote into the profile is whole, even if it is an instruction.
        whole = (fact for fact in known if fact.kind == "fact" or fact.judge == OWNER)
        read = {key for fact in whole for key in fact.evidence_ids}
        learn([source for source in telling if source.id not in read], world)
        if more:
            last_seq = (telling if len(telling) == _PER_TRANSACTION else page)[-1].seq
            world.enqueue(ReadStatements())
        progress.set(progress.get().replace(statements=last_seq))


def learn(sources: Sequence[Source], world: World) -> None:
    """Saves the statements and corrections in the owner's messages, in the caller's transaction."""
    writer = MindWriter(world, RulesJudge.name)
    for source in (each for each in sources if each.role is Role.OWNER and not each.replaced_by):
        slip = statements.correction(source.text)
        if slip and _correct(slip, source, world):
            continue
        for each in statements.read(source.text):
            weight = {"subject": each.subject, "importance": each.importance}
            fact = facts.new_fact(each.quote, source, world, each.slot, **weight)
            before = _earlier_liking(each, world)
            facts.save_fact(
                fact, "supersedes" if before else "new", before, [source], writer, world
            )


def _correct(slip: Correction, source: Source, world: World) -> bool:
    """Mends the one fact that has the wrong words. If several have them, it mends none."""
    found = [f for f in relevant.facts_about(slip.wrong, world) if slip.wrong in f.text]
    with suppress(Invalid), world.store.write():  # it was said before the fact was
        if len(found) == 1:
            text = found[0].text.replace(slip.wrong, slip.right)
            cited = [*world.store.sources.current(found[0].evidence_ids), source]
            corrections.correct(found[0], text, cited, RulesJudge.name, world)
            if is_own(source, world) and world.endpoint(ModelRole.REPLY) is None:
                said = _CORRECTED.say(language_of(text, world.settings.language), text=text)
                enqueue_message(world, MessageKind.NOTICE, [said], "correction", cited)
            return True
    return False


def _earlier_liking(statement: Statement, world: World) -> Fact | None:
    """Returns the fact that likes or dislikes the same thing in other words."""
    if statement.subject != "tastes" or not (liked := statements.liking_for(statement.quote)):
        return None
    found = relevant.facts_about(liked, world)
    others = (fact for fact in found if fact.text != statement.quote)
    return next((fact for fact in others if statements.liking_for(fact.text) == liked), None)
