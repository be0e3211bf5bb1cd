"""Builds what an executor is told besides its question.

It is one JSON object, so that all user text stays quoted. A run that will have the web is told
little: no profile, no old memories, and none of Kin's words, which may repeat a page.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from actors.runtime.world import World
from actors.services.knowledge import profile
from actors.services.memory import relevant
from actors.services.mind import snapshot
from actors.services.outbox import attachments
from actors.services.plans import methods
from config import language
from kind.errors import Invalid
from kind.judge import briefing
from kind.mind import tasks
from kind.mind.contact.habits import HabitName
from kind.mind.desires import Desire
from kind.mind.knowledge.profile import by_heading
from kind.mind.sources import Role, Source
from kind.mind.tasks import Task
from kind.mind.works import Work

_EVIDENCE, _EVIDENCE_CHARS = 10, 8_000
_MESSAGES, _MESSAGES_FOR_WEB, _MEMORIES = 40, 6, 8
_MESSAGE_CHARS, _CONVERSATION_CHARS = 4_000, 16_000
_FILE_CHARS = 8_000


class Background(NamedTuple):
    """What a task's run is shown beyond the request, and the sources that it then rests on."""

    fields: dict[str, object]
    source_ids: Sequence[str]


NO_BACKGROUND = Background({}, ())


def background(task: Task, world: World) -> Background:
    """Gathers it outside any transaction, since recall may call the embedding model."""
    store, settings, now = world.store, world.settings, world.now()
    talk = store.sources.conversation(now, _MESSAGES)
    bans = relevant.bans_for(task.title, task.evidence_ids, talk, world)
    talk = _latest_that_fit(store.appraisals.unfiltered(bans.without_covered(talk)))

    def quoted(sources: Sequence[Source]) -> list[object]:
        return [briefing.quoted(each, settings, _MESSAGE_CHARS) for each in sources]

    if tasks.run_for(task.kind) == ("explore", "knowledge"):
        talk = [each for each in talk if each.role is Role.OWNER][-_MESSAGES_FOR_WEB:]
        return Background({"conversation": quoted(talk)}, [each.id for each in talk])
    found = relevant.for_turn(task.title, (), bans, _MEMORIES + len(talk), world).memories
    older = [each for each in found if each not in talk and each.role is not Role.RECEIPT]
    memories = store.appraisals.unfiltered(older)[:_MEMORIES]
    fields: dict[str, object] = {
        "conversation": quoted(talk),
        "memories": [briefing.quoted(each, settings) for each in memories],
        "profile": by_heading(profile.lines(world), now),
    }
    source_ids = [each.id for each in (*talk, *memories)]
    if (work := _last_file(talk, world)) and (text := _text_of(work, world)):
        fields["last_file"] = {"name": work.name, "text": text}
        source_ids += work.evidence_ids
    return Background(fields, source_ids)


def render(request: Desire | Task, shown: Background, world: World) -> str:
    settings, store = world.settings, world.store.explorations
    evidence = world.store.sources.current(request.evidence_ids)
    question = request.content if isinstance(request, Desire) else request.title
    context: dict[str, object] = {
        "owner_language": language.NAMES[settings.language],
        "now": briefing.local(world.now(), settings),
        "arose_from": [
            briefing.quoted(each, settings, _EVIDENCE_CHARS) for each in evidence[-_EVIDENCE:]
        ],
        "methods": methods.methods_for(question, world),
        **shown.fields,
    }
    if isinstance(request, Desire):
        earlier = [request.exploration_id or "", *(r.id for r in store.runs.for_desire(request.id))]
        known = (each for run_id in earlier for each in store.findings.of(run_id))
        context |= {
            "done_when": request.completion,
            "explore_topics": snapshot.active_habits(world).get(HabitName.EXPLORE_TOPICS),
            "already_found": [each.text for each in known if not each.needs_review],
        }
    return json.dumps({key: value for key, value in context.items() if value}, ensure_ascii=False)


def _latest_that_fit(talk: Sequence[Source]) -> list[Source]:
    room, kept = _CONVERSATION_CHARS, []
    for source in reversed(talk):
        if (room := room - min(len(source.text), _MESSAGE_CHARS)) < 0:
            break
        kept.append(source)
    return kept[::-1]


def _last_file(talk: Sequence[Source], world: World) -> Work | None:
    """Returns the last work sent in this talk, since the request may be to change it."""
    store = world.store
    for bubble in filter(None, (store.bubbles.find(each.message_id) for each in reversed(talk))):
        message = store.outbox.find(bubble.message_id)
        if message and (work := store.works.made.find(message.work_id or "")):
            return None if work.needs_review else work
    return None


def _text_of(work: Work, world: World) -> str | None:
    """Returns a work's text, unless it is not text or is too long to be shown whole."""
    with suppress(Invalid, UnicodeDecodeError):
        text = attachments.load(work, world).data.decode()
        return text if len(text) <= _FILE_CHARS and "\0" not in text else None
    return None
