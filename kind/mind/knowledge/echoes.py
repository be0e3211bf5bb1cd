"""Strips Kin's own injected text from prompts that a host stored as the owner's messages."""

import re
from collections.abc import Iterable

from config.persona import Persona
from kind.mind.sources import Source

# The memory files have no closing tag, so all that follows their heading is left out.
_INJECTED = re.compile(r"<kin_context\b.*?(?:</kin_context>|\Z)|^# Memory\r?$.*", re.S | re.M)
# A shorter line of the persona could be anyone's words.
_MIN_ECHO_CHARS = 8


def without_echoes(sources: Iterable[Source], persona: Persona) -> list[Source]:
    """Returns each source with only its speaker's own words, dropping those left empty."""
    lines = map(str.strip, f"{persona.character}\n{persona.voice}".splitlines())
    echoes = [line for line in lines if len(line) >= _MIN_ECHO_CHARS]
    kept = []
    for source in sources:
        text = _INJECTED.sub("", source.text)
        for echo in echoes:
            text = text.replace(echo, "")
        if (text := text.strip()) or source.attachments:
            kept.append(source if text == source.text else source.replace(text=text))
    return kept
