"""Serves the methods that give a host a ready prompt."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from actors.runtime.hooks import run_hook
from actors.runtime.world import World
from actors.server.methods.registry import WRITE_TIMEOUT_S, reads, writes
from actors.services.intake import receive, supersede
from actors.services.mind import host_prompt
from actors.services.mind.situation import build_situation
from actors.services.outbox import drafts
from actors.services.tasks import reminder_commands
from kind import memory_files
from kind.errors import Conflict, Invalid, NotFound
from kind.mind.chat_messages import chat_messages
from kind.mind.sources import Role, Source, new_source, source_id
from kind.protocol import turns as p
from kind.protocol.memory import Added

# Many models refuse a request that has only a system message.
_WRITE_NOW = "[Not from the owner] Write your message about `intent` now."


@writes(p.TURN_BEGIN, atomic=False)
def begin(request: p.BeginRequest, world: World) -> p.Begun:
    source, about_reminders = _save_message(request, world)
    told = [*filter(None, [host_prompt.safety_text(source, world)]), *about_reminders]
    reply = _saved_reply(request.id, world)
    situation = host_prompt.situation_for(source, reply.id if reply else None, world)
    if request.workspace:
        folder = world.settings.memory.folder
        files = memory_files.for_prompt(world.home.memory, Path(request.workspace), folder)
        situation = replace(situation, memory_files=files)
    return p.Begun(
        system=host_prompt.build(situation, "host", just_told=told).text,
        messages=[p.ChatMessage(**each) for each in chat_messages(situation.recent, source)],
        source_id=source.id,
        opening="\n\n".join(told),
        reply=reply.text if reply else None,
    )


@writes(p.TURN_END, atomic=False)
def end(request: p.EndRequest, world: World) -> Added:
    store = world.store
    with store.write(WRITE_TIMEOUT_S, urgent=True):
        asked = supersede.latest_version(source_id(request.id), world)
        first = source_id(_reply_id(request.id, 0))
        if asked is None and not _was_forgotten(source_id(request.id), world):
            raise NotFound(
                f"no turn has the id {request.id}; nothing was saved",
                zh=f"找不到编号为 {request.id} 的消息，这条回复没有保存",
            )
        old = _saved_reply(request.id, world)
        if asked is None or _was_forgotten(first, world) or (old and old.text == request.text):
            return Added(source_id=old.id if old else first, duplicate=True)
        names = (_reply_id(request.id, version) for version in count())
        name = next(each for each in names if store.sources.find(source_id(each)) is None)
        at = old.at if old else world.now()  # a new version keeps its place in the conversation
        reply = new_source(name, Role.KIN, request.text, world.now(), at=at, channel=asked.channel)
        added = receive.receive(world, [reply])
        if added and old:
            supersede.supersede(old, reply, world)
    return Added(source_id=reply.id, duplicate=not added)


@reads(p.CONTACT_PROMPT, atomic=False)
def prompt_to_write_first(request: p.FirstRequest, world: World) -> p.ChatPrompt:
    lease = world.store.hosts.leases.get(request.claim_id)
    desire = world.store.desires.find(lease.desire_id or "")
    if desire is None:
        raise Invalid(
            f"claim {lease.id} has nothing to draft; send its bubbles",
            zh=f"{lease.id} 不需要起草，直接发送它的内容就好",
        )
    situation = build_situation(world, drafts.evidence(desire, world))
    prompt = host_prompt.to_write_first(situation, desire, request.too_close_to)
    return p.ChatPrompt(
        system=prompt.text, messages=[p.ChatMessage(role="user", content=_WRITE_NOW)]
    )


def _save_message(request: p.BeginRequest, world: World) -> tuple[Source, list[str]]:
    """Returns the message as it now stands, and the rules' answer about reminders if it is new."""
    new = new_source(request.id, Role.OWNER, request.text, world.now(), channel=request.channel)
    with world.store.write(WRITE_TIMEOUT_S, urgent=True):
        added = receive.receive(world, [new], relayed=True)
        source = supersede.latest_version(new.id, world)
        if source is None:
            raise NotFound(
                f"the message {request.id} was forgotten, and is not saved again",
                zh=f"消息 {request.id} 已经被忘掉了，不会再保存",
            )
        stored = world.store.sources.get(new.id)
        if (stored.role, stored.text) != (new.role, new.text):
            raise Conflict(
                f"the id {request.id} was used for another message; nothing was saved",
                zh=f"编号 {request.id} 已经用在另一条消息上了，这条没有保存",
            )
        # Only once, since "put it off by an hour" must not be done again by a retry.
        answer = run_hook(world, _serve_reminders, source) if added and request.reminders else None
    return source, answer or []


def _serve_reminders(source: Source, world: World) -> list[str]:
    return reminder_commands.carry_out(source, world)[0]


def _reply_id(turn_id: str, version: int) -> str:
    return f"reply:{source_id(turn_id)}:{version}"


def _saved_reply(turn_id: str, world: World) -> Source | None:
    return supersede.latest_version(source_id(_reply_id(turn_id, 0)), world)


def _was_forgotten(key: str, world: World) -> bool:
    """Whether it is erased already, or about to be."""
    known = world.store.sources.find(key) or world.store.tombstones.among([key])
    return bool(known) and supersede.latest_version(key, world) is None
