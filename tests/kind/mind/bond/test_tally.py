from hypothesis import given, settings
from hypothesis import strategies as st

from kind.mind.bond.figure import State
from kind.mind.bond.tally import MAX_XP, Tally, level_of


def test_the_first_levels_begin_where_the_curve_says():
    xp = (0, 49, 50, 149, 150, 499, 500, 2249, 2250, 9500, MAX_XP)
    assert [level_of(each) for each in xp] == [1, 1, 2, 2, 3, 4, 5, 9, 10, 20, 200_000]


@settings(derandomize=True)
@given(st.integers(2, 200_000))
def test_every_boundary_is_exact(level):
    needed = 50 * level * (level - 1) // 2
    assert (level_of(needed - 1), level_of(needed)) == (level - 1, level)


def test_xp_stops_at_its_cap():
    assert Tally(xp=MAX_XP - 3).plus(xp=10, tasks_done=1) == Tally(xp=MAX_XP, tasks_done=1)


def test_the_figure_has_the_fifteen_states_that_a_skin_must_supply():
    assert " ".join(State) == (
        "idle working celebrate error disappointed joy eat play drag walk sleep wake welcome "
        "think wait"
    )
