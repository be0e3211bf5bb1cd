"""Asks a model whether to share, defer or keep one exploration's result."""

from kind.judge import briefing
from kind.judge.client import ModelClient
from kind.judge.interface import Situation
from kind.judge.prompts import system_prompt
from kind.mind.explorations import Exploration
from kind.mind.shares import Choice


def decide(client: ModelClient, situation: Situation, result: Exploration) -> Choice:
    about = {"exploration_id": result.id, "question": result.question, "state": result.state}
    brief = briefing.render(situation, "asked_because", speaking=True, result=about)
    return client.ask(system_prompt(situation, "share"), brief, Choice, Choice.model_validate)
