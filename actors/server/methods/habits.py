"""Serves the methods for habits and preferences."""

from datetime import timedelta

from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.server.methods.registry import reads, writes
from actors.services.mind import habits, snapshot
from config.language import Phrase
from kind.errors import Invalid
from kind.mind.contact.habits import NONE, Habit, HabitName, canonical_value, in_file, in_force
from kind.mind.history import HOST, OWNER, Cause
from kind.mind.sources import verify
from kind.protocol import habits as p
from kind.protocol.memory import Said
from kind.protocol.method import Nothing

# If any message could be cited, a model could find old words to justify anything.
_FRESH = timedelta(days=1)
_BY_HAND = Phrase("你亲手改了这项设置", "You set this yourself")


@reads(p.HABITS_LIST)
def list_habits(_: Nothing, world: World) -> p.HabitList:
    views = []
    store, settings = world.store, world.settings
    every = store.habits.all()
    changes, asked = in_force(every, settings), snapshot.active_habits(world)
    last_set = in_force((each for each in every if each.value != NONE), settings)
    for name in HabitName:
        default, change = in_file(name, settings), changes.get(name)
        value = asked.get(name, "on" if name is HabitName.CONTACT else default)
        if name is HabitName.WEB_SEARCH and value == NONE:  # the owner has not decided
            continue
        if name is HabitName.VOICE_REPLIES and not settings.speech:
            continue
        if change and change.value != value:  # a pause that has ended, or was set by command
            change = None
        sources = store.sources.named(change.evidence_ids if change else ())
        said = next(map(Said.of, sources), None)
        earlier = last_set[name].value if name in last_set else default
        kept = next((each for each in (value, earlier) if each != NONE), None)
        views.append(
            p.HabitView(
                name=name, value=value, in_file=default, change=change, said=said, last_set=kept
            )
        )
    return p.HabitList(habits=views)


@writes(p.HABITS_CHANGE)
def change_habit(request: p.HabitRequest, world: World) -> Habit:
    cited = [request.source_id]
    [source] = verify(cited, world.store.sources.by_ids(cited), world.now())
    if world.now() - source.at > _FRESH:
        raise Invalid(
            "that message is over a day old: ask the owner again",
            zh="那条消息已经过了一天，请再问一次",
        )
    return habits.change(request.name, request.value, request.quote, source, HOST, world)


@writes(p.HABITS_SET)
def set_habit(request: p.SetRequest, world: World) -> Habit:
    name, value = request.name, canonical_value(request.name, request.value)
    ledger, settings, now = world.store.habits, world.settings, world.now()
    current = in_force(ledger.all(), settings).get(name)
    if current and current.value == value:  # so that one undo reverts a double click
        return current
    file_value = in_file(name, settings)
    habit = Habit(id=ledger.new_id(), name=name, value=value, in_file=file_value, at=now)
    world.enqueue(Tick())
    cause = Cause("create", _BY_HAND.say(settings.language), now, judge=OWNER)
    return ledger.save(habit, cause)


@writes(p.HABITS_UNDO)
def undo_habit(request: p.UndoRequest, world: World) -> Habit:
    return habits.undo(request.name, world)
