"""Changes a habit or a contact preference at the owner's request."""

from actors.runtime.hooks import run_hook
from actors.runtime.payloads import Tick
from actors.runtime.world import World
from actors.services.mind import snapshot
from actors.services.outbox.messages import enqueue_message
from config.language import Phrase
from config.models import ModelRole
from kind.errors import Conflict, Invalid, NotFound
from kind.judge.rules import RulesJudge
from kind.mind.contact import habits, pause_cues, preference_cues
from kind.mind.contact.gate import Pause
from kind.mind.contact.habits import Habit, HabitName
from kind.mind.history import OWNER, Cause
from kind.mind.outbox import MessageKind
from kind.mind.sources import Source

_EARLIER = 10  # enough messages to hold the turn that the owner is answering
_PAUSED = Phrase(
    "好，我不再主动找你，你来我还是会回。想恢复就说「可以给我发消息了」。",
    'All right, I won\'t write first. To change that, say "you can message me again".',
)
_PAUSED_UNTIL = Phrase("好，{at} 之前我不主动找你。", "All right, I won't write first until {at}.")
RESUMED = Phrase("好，我又可以主动找你了。", "All right, I may write first again.")
_PREFERRED = {
    HabitName.QUIET_HOURS: Phrase(
        "好，以后 {value} 我不主动找你。", "All right, my quiet hours are now {value}."
    ),
    HabitName.DAILY_LIMIT: Phrase(
        "好，我每天最多主动找你 {value} 次。", "All right, my daily limit is now {value}."
    ),
    HabitName.WHILE_UNANSWERED: Phrase(
        "好，以后你没回的时候，我就这么办。", "All right, I'll do that when you haven't replied."
    ),
}
_UNDONE = Phrase("你撤销了这项改动", "You undid this change")


def change(
    name: HabitName, value: str, quote: str, source: Source, judge: str, world: World
) -> Habit:
    """Applies a change that a model proposes. `quote` is the owner's request for it."""
    value = habits.canonical_value(name, value)
    earlier = world.store.sources.conversation(source.at, _EARLIER)
    habits.verify_words(name, value, quote, source, earlier)
    if (
        name is HabitName.CONTACT
        and value != habits.ON
        and not _pause(value).is_active(world.now())
    ):
        raise Invalid("that time has already passed", zh="这个时间已经过去了")
    if name is HabitName.VOICE_REPLIES and value == habits.ON and not world.settings.speech:
        raise Invalid(
            "there is no voice to speak with until the owner sets [speech] in kin.toml",
            zh="还不能用语音说话，请先在 kin.toml 里设置 [speech]",
        )
    return _save(name, value, quote, source, judge, world)


def apply_chat_commands(source: Source, confirm: bool, world: World) -> None:
    """Applies "stop messaging me" and the like as the message is saved. Each is its own hook."""
    run_hook(world, _apply_pause, source, confirm)
    if not (confirm and world.endpoint(ModelRole.REPLY)):  # a model that replies has a tool for it
        run_hook(world, _apply_preferences, source, confirm)


def _apply_preferences(source: Source, confirm: bool, world: World) -> None:
    if not pause_cues.may_ask(source.text):
        return
    settings = snapshot.effective_settings(world)
    cues = {cue.name: cue for cue in preference_cues.read(source.text, settings)}
    for name, value, words in cues.values():
        if not _is_superseded(name, source, world):
            _save(name, value, words, source, RulesJudge.name, world)
            if confirm:
                text = _PREFERRED[name].say("en" if words.isascii() else "zh", value=value)
                run_hook(world, _confirm, text, source)


def _apply_pause(source: Source, confirm: bool, world: World) -> None:
    if not pause_cues.may_ask(source.text):
        return
    zone, now = world.settings.timezone, world.now()
    cue = pause_cues.read(source.text, source.at.astimezone(zone))
    if cue is None or (cue.until and cue.until <= now):
        return
    if _is_superseded(HabitName.CONTACT, source, world):
        return
    pause, until = world.store.singletons.pause.get(), cue.until
    if not (cue.pause or pause.is_active(now)):
        return
    if until and pause.is_active(now):  # asking for quiet twice must not shorten it
        until = pause.until and max(until, pause.until)
    value = habits.pausing(until) if cue.pause else habits.ON
    _save(HabitName.CONTACT, value, cue.words, source, RulesJudge.name, world)
    if confirm:
        phrase = _PAUSED_UNTIL if until else _PAUSED if cue.pause else RESUMED
        text = phrase.say(cue.language, at=f"{(until or now).astimezone(zone):%m-%d %H:%M}")
        run_hook(world, _confirm, text, source)


def _confirm(text: str, source: Source, world: World) -> None:
    enqueue_message(world, MessageKind.NOTICE, [text], "habit", [source], RulesJudge.name)


def undo(name: HabitName | None, world: World) -> Habit:
    """Undoes the last change to one habit, or to any if `name` is None."""
    ledger, language = world.store.habits, world.settings.language
    active = [each for each in habits.latest(ledger.all()).values() if name in (None, each.name)]
    if not active:
        raise NotFound(
            f"no change to {name or 'a habit'} is left to undo", zh="没有可以撤回的习惯改动"
        )
    last = max(active, key=lambda each: each.revision)
    cause = Cause("undo", _UNDONE.say(language), world.now(), judge=OWNER)
    _apply(last.name, habits.PAUSED if last.value == habits.ON else habits.ON, world)
    return ledger.save(last.replace(undone=True), cause)


def _save(
    name: HabitName, value: str, quote: str, source: Source, judge: str, world: World
) -> Habit:
    ledger, now = world.store.habits, world.now()
    habit_id = ledger.id_for(source, name)
    if first := ledger.find(habit_id):
        if first.value != value or first.undone:
            raise Conflict(
                f"that message has already been acted on: it set {name} to {first.value}",
                zh=f"那条消息已经生效过了：它把 {name} 设成了 {first.value}",
            )
        return first
    if _is_superseded(name, source, world):
        raise Conflict(
            f"the owner has said more about {name} since", zh=f"关于 {name}，你后来又有新的说法"
        )
    in_file = habits.in_file(name, world.settings)
    habit = Habit(id=habit_id, name=name, value=value, in_file=in_file, at=min(source.at, now))
    _apply(name, value, world)
    return ledger.save(habit, Cause("create", quote, now, [source], judge))


def _is_superseded(name: HabitName, source: Source, world: World) -> bool:
    last = habits.latest(world.store.habits.all()).get(name)
    return last is not None and last.at > source.at


def _apply(name: HabitName, value: str, world: World) -> None:
    """Applies a change. `kin pause`, `kin resume` and a restore set the same pause switch."""
    if name is HabitName.CONTACT:
        world.store.singletons.pause.set(_pause(value))
    world.enqueue(Tick())


def _pause(value: str) -> Pause:
    return Pause(paused=value != habits.ON, until=habits.paused_until(value))
