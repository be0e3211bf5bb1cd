"""Asks a model for the short form of one message."""

import json
from typing import Annotated

from pydantic import BaseModel

from kind.judge.answers import Spoken, within_tokens
from kind.judge.client import ModelClient
from kind.judge.prompts import prompt
from kind.mind.digests import MAX_TOKENS
from kind.mind.sources import Source


class Compressed(BaseModel):
    text: Annotated[Spoken, within_tokens(MAX_TOKENS)]


def compress(client: ModelClient, source: Source) -> str:
    briefing = json.dumps({**source.author, "text": source.text}, ensure_ascii=False)
    return client.ask(prompt("compress"), briefing, Compressed, Compressed.model_validate).text
