"""Asks a model for the short form of one message."""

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
    message = {**source.author, "text": source.text}
    return client.ask_about(prompt("compress"), message, Compressed).text
