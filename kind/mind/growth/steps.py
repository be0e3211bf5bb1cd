"""Changes lie over the settings as steps, so any one can be taken back and the rest still hold."""

from collections.abc import Iterable

from config.dimensions import Dimension
from config.settings import Affect
from kind.mind.growth.records import Change, Parameter


def value(affect: Affect, dimension: Dimension, parameter: Parameter) -> float:
    read = affect.baseline if parameter is Parameter.BASELINE else affect.half_life
    return read(dimension)


def stepped(before: float, change: Change) -> float:
    size = change.step if change.parameter is Parameter.BASELINE else before * change.step / 100
    return round(before + size, 9)


def over(affect: Affect, changes: Iterable[Change]) -> Affect:
    for change in changes:
        after = stepped(value(affect, change.dimension, change.parameter), change)
        if change.parameter is Parameter.BASELINE:
            update = {"baselines": affect.baselines | {change.dimension: min(max(after, 0), 100)}}
        else:
            update = {"half_life_hours": affect.half_life_hours | {change.dimension: after}}
        affect = affect.model_copy(update=update)
    return affect
