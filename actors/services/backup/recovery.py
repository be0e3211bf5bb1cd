"""Start-up recovery after a restore or a crash."""

import shutil
from dataclasses import replace

from actors.runtime.payloads import Appraise, Compose, Deliver
from actors.runtime.world import World
from actors.services.backup import kept_files
from actors.services.forget import scrub_files, service
from actors.services.outbox import delivery
from config.language import Phrase
from kind.mind import desires, reminders
from kind.mind.contact.gate import Pause
from kind.mind.history import Cause
from kind.mind.outbox import MessageKind
from store.backup import backups, file_copies
from store.forget import tombstones
from store.forget.plan import ForgetPlan, hidden

_PERHAPS_SAID = Phrase(
    "副本做好之后可能已经说过了", "It may have been said since the copy was made"
)


def recover(world: World) -> None:
    """Finishes a restore and applies pending tombstones. Runs before any actor starts."""
    store, home = world.store, world.home
    for leftovers in (home.staging, home.cells):
        shutil.rmtree(leftovers, ignore_errors=True)
    with store.write(timeout_s=5):
        if backups.files_in(store.db) is not None:
            backups.drop_files(store.db)
            cancel_unfinished(world)
            store.singletons.pause.set(Pause(paused=True))
            tombstones.append(home.tombstones, hidden(store))
        tombstones.append(home.tombstones, store.tombstones.all())
        if missed := tombstones.read(home.tombstones) - store.tombstones.all():
            service.forget_in_home(ForgetPlan(store, missed), world)
            scrub_files.begin(world)
        kept_files.put_back(store, home)
        file_copies.drop(store.db)
        kept_files.sweep_media(store, home)


def cancel_unfinished(world: World) -> None:
    """Cancels what was in progress when a copy was made, since it may have happened since."""
    store, now = world.store, world.now()
    store.knowledge.backlog.carry_into_history()
    store.sources.make_historical()
    store.bubbles.give_up_open(now)
    for kind in MessageKind:
        for message in store.outbox.pending(kind):
            delivery.close_message(message, store.bubbles.of(message.id), None, world)
    cause = Cause("abandon", _PERHAPS_SAID.say(world.settings.language), now)
    for desire in store.desires.live():
        if desire.state is desires.IN_PROGRESS and desire.kind is desires.DesireKind.CONTACT:
            store.desires.save(desires.step(desire, "abandon"), cause)
    for reminder in store.reminders.due(now):
        after = reminders.passed(reminder, world.settings.timezone, now)
        store.reminders.save(after, replace(cause, action="skip"))
    for job in store.jobs.all():
        if job.actor in (Appraise.actor, Compose.actor, Deliver.actor):
            store.jobs.drop(job)
