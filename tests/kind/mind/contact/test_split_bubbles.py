from hypothesis import given
from hypothesis import strategies as st

from kind.mind.contact.split_bubbles import fit


def test_a_long_text_is_cut_at_a_pause():
    assert fit(["一" * 3000 + "。" + "二" * 3000], "wechat") == ["一" * 3000 + "。", "二" * 3000]


def test_the_shortest_neighbours_are_joined_first():
    assert fit(["很长的一句话", "嗯", "好"], "wechat", 2) == ["很长的一句话", "嗯\n好"]


@given(
    st.lists(st.tuples(st.text("字😀。 \na", max_size=4), st.integers(1, 3000)), max_size=4),
    st.integers(1, 4),
)
def test_no_word_is_lost_and_fitting_twice_changes_nothing(runs, room):
    texts = [unit * times for unit, times in runs]
    fitted = fit(texts, "wechat", room)
    assert "".join("".join(fitted).split()) == "".join("".join(texts).split())
    assert all(len(each.encode("utf-16-le")) <= 8000 for each in fitted)
    assert fit(fitted, "wechat", room) == fitted
