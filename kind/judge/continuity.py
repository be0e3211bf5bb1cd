"""Summarises a stretch of the conversation: by a model, or by quoting it."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel

from config.settings import Settings
from kind.judge.answers import Spoken, within_tokens
from kind.judge.briefing import local
from kind.judge.carried import carried
from kind.judge.client import ModelClient
from kind.judge.prompts import prompt
from kind.mind.continuity import MESSAGE_CHARS, SUMMARY_TOKENS
from kind.mind.digests import Digest
from kind.mind.knowledge import events
from kind.mind.sources import Role, Source
from kind.mind.text.words import clip


class Compacted(BaseModel):
    summary: Annotated[Spoken, within_tokens(SUMMARY_TOKENS)]


def summarise(
    client: ModelClient,
    stretch: Sequence[Source],
    digests: Mapping[str, Digest],
    stories: Sequence[tuple[str, Sequence[Source]]],
    settings: Settings,
) -> str:
    """Asks for a summary. Event summaries replace owner messages; Kin's stay, for promises."""
    reused, covered = dict[str, str](), set[str]()
    for summary, messages in stories:
        owners = [each for each in messages if each.role is Role.OWNER and each.id not in covered]
        if len(summary) < sum(len(each.text) for each in owners):
            reused[owners[0].id] = summary
            covered.update(each.id for each in owners)

    def shown(source: Source) -> dict[str, str]:
        at = local(source.at, settings)
        if source.id in reused:
            return {**source.author, "at": at, "story": reused[source.id]}
        digest = digests.get(source.id)
        if digest and digest.text and not digest.needs_review:
            return {**source.author, "at": at, "digest": digest.text}
        said = {**source.author, "at": at, "text": clip(source.text, MESSAGE_CHARS)}
        return said | carried(source, MESSAGE_CHARS)

    left = [shown(each) for each in stretch if each.id in reused or each.id not in covered]
    return client.ask_about(prompt("compact"), {"messages": left}, Compacted).summary


def quote(stretch: Sequence[Source], settings: Settings) -> str:
    return events.quoted(events.key_lines(stretch), settings)
