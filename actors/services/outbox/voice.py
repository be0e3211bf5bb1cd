"""Decides whether a bubble goes as a voice note, and has it spoken. Its text is what is stored."""

import logging
from datetime import timedelta
from typing import NamedTuple

from actors.runtime.world import World
from actors.services.mind import snapshot
from config.channels import CHANNELS
from kind import speech
from kind.mind.contact import aloud, pacing
from kind.mind.outbox import Bubble, Message
from kind.speech import SpeechError, VoiceNote

log = logging.getLogger(__name__)

# So that an endpoint that hangs holds up one bubble, and not each.
_REST = timedelta(minutes=5)


class Recording(NamedTuple):
    text: str
    note: VoiceNote | None  # None if speech failed


def is_wanted(message: Message, bubble: Bubble, world: World) -> bool:
    if not (world.settings.speech and CHANNELS[message.channel].voice):
        return False
    now = world.now()
    return (
        (pacing.pause_ends([world.speech_rests_until], now) or now) <= now
        and snapshot.effective_settings(world).conversation.voice_replies
        and aloud.suits(message, bubble.text)
        and not snapshot.contact_state(world).danger  # help must be readable at once, anywhere
    )


def record(bubble: Bubble, world: World) -> Recording:
    """Calls the speech endpoint. No transaction may be open."""
    settings, note = world.settings.speech, None
    try:
        if settings:
            note = speech.speak(bubble.text, settings, world.environ, world.stopping.is_set)
    except SpeechError as error:
        log.warning("speech failed, so Kin writes instead: %s", error)
        world.speech_rests_until = world.now() + _REST
    return Recording(bubble.text, note)


def ability(world: World) -> dict[str, str | bool]:
    """Tells the model of its voice, and costs a home without one nothing."""
    settings = world.settings
    if not (settings.speech and any(CHANNELS[n].voice for n in settings.channels.platforms())):
        return {}
    why_not = "off until the owner asks for it: change_habit voice_replies"
    is_on = snapshot.effective_settings(world).conversation.voice_replies
    return {"send_bubbles_as_voice_notes": is_on or why_not}
