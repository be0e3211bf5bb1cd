"""The `[bond]` table."""

from typing import Annotated

from pydantic import Field, StringConstraints

from config.values import Section, Span

_Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Pool = Annotated[tuple[_Line, ...], Field(max_length=200)]


class Bond(Section):
    # How long the owner must have been away for a message to begin a session or a return.
    away_hours: Span = 3
    # How long a task or a session counts as active after its last report.
    task_silence_hours: Span = 8
    running_minutes: Span = 30
    waiting_minutes: Span = 120

    welcome_seconds: Span = 6
    celebrate_seconds: Span = 6
    error_seconds: Span = 4
    disappointed_seconds: Span = 6
    joy_seconds: Span = 1.6
    touch_seconds: Span = 1.5
    bubble_seconds: Span = 4
    # An empty pool means Kin's built-in lines, in the home's language.
    feed_lines: Pool = ()
    play_lines: Pool = ()
