"""Applies growth on top of the settings as steps, so that any one can be reverted alone."""

from collections.abc import Iterable
from typing import NamedTuple

from config.dimensions import Dimension
from config.settings import Affect
from kind.mind.growth.records import Change, Parameter


class Step(NamedTuple):
    """The fields of a change that are needed to apply it."""

    dimension: Dimension
    parameter: Parameter
    step: float


def value(affect: Affect, dimension: Dimension, parameter: Parameter) -> float:
    read = affect.baseline if parameter is Parameter.BASELINE else affect.half_life
    return read(dimension)


def stepped(before: float, change: Change | Step) -> float:
    size = change.step if change.parameter is Parameter.BASELINE else before * change.step / 100
    return round(before + size, 9)


def apply_to(affect: Affect, taken: Iterable[Step]) -> Affect:
    grown = affect.model_copy(
        update={"baselines": {**affect.baselines}, "half_life_hours": {**affect.half_life_hours}}
    )
    for each in taken:
        after = stepped(value(grown, each.dimension, each.parameter), each)
        if each.parameter is Parameter.BASELINE:
            grown.baselines[each.dimension] = min(max(after, 0), 100)
        else:
            grown.half_life_hours[each.dimension] = after
    return grown


def moves(affect: Affect, in_force: Iterable[Change]) -> dict[str, tuple[float, float]]:
    """Returns the values that each change moves between, by id, when they are applied in order."""
    found = {}
    for each in in_force:
        before = value(affect, each.dimension, each.parameter)
        affect = apply_to(affect, [Step(each.dimension, each.parameter, each.step)])
        found[each.id] = (before, value(affect, each.dimension, each.parameter))
    return found
