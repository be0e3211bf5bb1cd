"""Words a routine afresh when it falls due. If the model fails, its plain text goes at once."""

import logging

from actors.runtime.payloads import WordRoutine
from actors.runtime.tool import author
from actors.runtime.world import World
from actors.services.mind.situation import build_situation
from actors.services.outbox import drafts
from actors.services.tasks import firing
from config.models import ModelRole
from kind.jobs import Job
from kind.judge.errors import ModelError
from kind.judge.model import ModelJudge
from kind.mind.reminders import Reminder
from kind.mind.text import speech

log = logging.getLogger(__name__)

_EARLIER = 5


def word(payload: WordRoutine, job: Job, world: World) -> None:
    with world.store.write():
        reminder = firing.ready(payload.reminder_id, world)
    words = _words(reminder, world) if reminder else []
    with world.finishing(job):
        # The sender may have sent it plain meanwhile, or the owner removed it.
        if reminder and firing.ready(reminder.id, world) == reminder:
            firing.fire(reminder, world, words, author(world))


def _words(reminder: Reminder, world: World) -> list[str]:
    store = world.store
    client = world.model(
        ModelRole.REPLY, give_up=lambda: store.reminders.find(reminder.id) != reminder
    )
    if client is None:
        return []
    situation = build_situation(world, store.sources.named(reminder.evidence_ids))
    earlier = [
        " ".join(bubble.text for bubble in store.bubbles.of(message.id))
        for message in store.outbox.of_reminder(reminder.id, _EARLIER)
        if not message.needs_review
    ]
    try:
        draft = ModelJudge(client).routine(situation, reminder.text, earlier)
    except ModelError as error:
        log.info("a routine goes in its plain words: %s", error.fault)
        return []
    return speech.split(drafts.unless_banned(draft, world).bubbles)
