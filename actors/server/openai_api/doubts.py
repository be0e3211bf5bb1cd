"""Holds what may be the owner's words or the app's, and tells the owner so."""

from collections.abc import Sequence
from datetime import timedelta

from actors.runtime.world import World
from actors.services.intake import supersede
from actors.services.outbox.messages import enqueue_message
from config.language import Phrase
from kind.mind.outbox import MessageKind
from kind.mind.text import app_tasks, held, transcript
from kind.mind.text.transcript import Line, UserTurn
from store.tables.hosts import Turn

_UTILITY_WITHIN = timedelta(minutes=2)
_TOO_SOON_TO_TYPE = timedelta(seconds=10)
_ECHOED_TURNS = 5

_TAKEN_FOR_A_TASK = Phrase(
    "聊天应用发来的一条请求像是它自己的任务（比如起标题、判断情绪），所以 Kin 没有记下。"
    "如果那是你说的话，在那个对话里接着聊，Kin 就会补记。让应用用 kin-plain 做这些任务，"
    "就不会再有这条提示。",
    "A request from your chat app looked like a task of its own, such as a title or an emotion, so "
    "Kin did not remember it. If you wrote it, go on in that chat and Kin will pick it up. To stop "
    "this notice, have the app use kin-plain for its tasks.",
)
_REASON = Phrase("聊天应用的一条请求没有记下", "A chat app's request was not remembered")


def hold(lines: Sequence[Line], story: bool, world: World) -> bool:
    """Holds the last lines in the user's role. Returns whether a new reply to them is asked for."""
    stored, run = world.store.hosts.doubts, held.last_run(lines)
    if run is None:
        return False
    before = stored.get()
    stored.set(held.hold(before, run, story, world.now()))
    return not (run.answered and held.is_held(before, run))


def hold_task(lines: Sequence[Line], story: bool, world: World, *, sure: bool) -> None:
    """Holds a task. A program reads its answer, so Kin's own chat tells of a guess, daily."""
    run = held.last_run(lines)
    if run is None or run.answered:
        return
    hold(lines, story, world)
    stored, language = world.store.hosts.doubts, world.settings.language
    today = world.now().astimezone(world.settings.timezone).date()
    if not sure and stored.get().told_on != today:
        stored.set(stored.get().replace(told_on=today))
        notice = [_TAKEN_FOR_A_TASK.say(language)]
        enqueue_message(world, MessageKind.NOTICE, notice, _REASON.say(language), [])


def release(lines: Sequence[Line], world: World) -> None:
    stored, run = world.store.hosts.doubts, held.last_run(lines)
    if run and held.is_held(doubts := stored.get(), run):
        stored.set(held.release(doubts, run))


def seems_a_task(lines: Sequence[Line], user_turns: Sequence[UserTurn], world: World) -> bool:
    """Judges by the request's shape, and by what it quotes of the latest turns."""
    latest = world.store.hosts.turns.latest(_ECHOED_TURNS)
    if latest and _is_about(latest[-1], lines, user_turns, world):
        return True
    if not app_tasks.stands_alone(lines):
        return False
    again = {each.history_id for each in user_turns}
    replies = (
        supersede.latest_version(turn.reply_id, world)
        for turn in latest
        if turn.history_id not in again
    )
    return (
        app_tasks.orders_work(lines)
        or any(app_tasks.quotes(lines, notice) for notice in transcript.NOT_YET)
        or any(app_tasks.hands_back(lines, reply.text) for reply in replies if reply)
    )


def _is_about(
    turn: Turn, lines: Sequence[Line], user_turns: Sequence[UserTurn], world: World
) -> bool:
    """Whether it quotes that exchange soon after it, or asks for a label at once."""
    asked = world.store.sources.get(turn.id)
    reply = supersede.latest_version(turn.reply_id, world)
    if reply is None or (age := world.now() - reply.recorded_at) > _UTILITY_WITHIN:
        return False
    if age <= _TOO_SOON_TO_TYPE and any(
        each.asks_for_a_label and transcript.same_words(reply.text, previous[1])
        for each in user_turns
        if (previous := each.previous())
    ):
        return True
    again = any(each.history_id == turn.history_id for each in user_turns)
    if app_tasks.stands_alone(lines) and not again and app_tasks.quotes(lines, reply.text):
        return True
    return any(each.transcribes(asked.text, reply.text) for each in user_turns)
