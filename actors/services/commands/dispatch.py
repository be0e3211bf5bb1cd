"""Carries out a chat command once, in the transaction that records it.

The record is an internal event under the message's id. It has none of the owner's words, and
nothing appraises or searches it. A second delivery finds it, and the answer goes to its channel.
"""

from collections.abc import Callable

from actors.runtime.hooks import run_hook
from actors.runtime.payloads import PreviewForget, Tick
from actors.runtime.world import World
from actors.services.commands import exchange, reports
from actors.services.commands.request import Request
from actors.services.forget import in_chat
from actors.services.knowledge import about_me
from actors.services.mind.habits import RESUMED
from config.language import Phrase
from kind.mind import reminders
from kind.mind.chat_commands import Command
from kind.mind.contact import pause_cues
from kind.mind.contact.gate import Pause
from kind.mind.sources import Role, Source, new_source

_LONGEST_WORDS = 200

_FORGET_WHAT = Phrase(
    "要忘掉什么？在后面写上当时说过的一两个词，比如：/忘掉 体检。我会先列出来，你同意了才抹去。",
    "Forget what? Add a word or two that you used, as in: /forget blood test. "
    "You see what would go before anything is erased.",
)
_PAUSED = Phrase(
    "好，我不主动找你了，直到你发 /resume。回复和提醒照常。",
    "All right, I won't write first until you send /resume. Replies and reminders go on.",
)
_PAUSED_UNTIL = Phrase(
    "好，{when} 之前我不主动找你。回复和提醒照常。",
    "All right, I won't write first until {when}. Replies and reminders go on.",
)
_FAILED = Phrase(
    "/{name} 没有做成，什么都没有改动。原因在 Kin 的日志里。",
    "/{name} failed, and nothing was changed. Kin's log has the cause.",
)


def carry_out(command: Command, message: Source, world: World) -> bool:
    """Runs a command in the caller's transaction. Returns False if it has been run before."""
    fields = message.non_null("at", "channel")
    event = new_source(message.message_id, Role.INTERNAL, "chat_command", world.now(), **fields)
    if saved := world.store.sources.add(event):
        request = Request(saved, command.words, command.language or world.settings.language, world)
        if not run_hook(world, _run, command.name, request):
            request.answer(_FAILED, name=command.name)
    return saved is not None


def _run(name: str, request: Request, _: World) -> bool:
    HANDLERS[name](request)
    return True


def _forget(request: Request) -> None:
    if 0 < len(request.words) <= _LONGEST_WORDS:
        in_chat.ask(PreviewForget(request_id=request.event.id, words=request.words), request.world)
    else:
        request.answer(_FORGET_WHAT)


def _pause(request: Request) -> None:
    """Pauses until /resume, unless the words give a length of time."""
    world, zone = request.world, request.world.settings.timezone
    until = pause_cues.length(request.words[:_LONGEST_WORDS], world.now().astimezone(zone))
    world.store.singletons.pause.set(Pause(paused=True, until=until))
    world.enqueue(Tick())
    when = until and reminders.moment(until, zone, request.language, world.now())
    request.answer(_PAUSED_UNTIL if until else _PAUSED, when=when)


def _resume(request: Request) -> None:
    request.world.store.singletons.pause.set(Pause())
    request.world.enqueue(Tick())
    request.answer(RESUMED)


HANDLERS: dict[str, Callable[[Request], None]] = {
    "start": reports.greet,
    "help": reports.list_commands,
    "retry": exchange.retry,
    "undo": exchange.undo,
    "forget": _forget,
    "profile": lambda request: about_me.tell(request.event, request.language, request.world),
    "reminders": reports.list_reminders,
    "why": reports.explain,
    "pause": _pause,
    "resume": _resume,
}
