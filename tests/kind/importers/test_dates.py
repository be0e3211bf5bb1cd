import pytest

from kind.errors import Invalid
from kind.importers.dates import DateOrder, parse_time


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (1706673600, "2024-01-31 04:00:00+00:00"),
        ("1706673600000", "2024-01-31 04:00:00+00:00"),
        ("June 19, 2023 2:20pm", "2023-06-19 14:20:00"),
        ("June 9, 2023 12:05am", "2023-06-09 00:05:00"),
        ("2024-7-12@01h31m37s", "2024-07-12 01:31:37"),
        ("2024-6-5 @14h 56m 50s 682ms", "2024-06-05 14:56:50"),
        ("2024-06-05@14h56m50s682ms", "2024-06-05 14:56:50"),
        ("2024/1/2 9:05", "2024-01-02 09:05:00"),
        ("2024.1.2 9:05", "2024-01-02 09:05:00"),
        ("2024年1月2日 星期二 下午3：05", "2024-01-02 15:05:00"),
        ("2024年1月2日 9时05分", "2024-01-02 09:05:00"),
        ("31.01.2024 09:05", "2024-01-31 09:05:00"),
        ("1/31/24 3:05 PM", "2024-01-31 15:05:00"),
        ("2 Jan 2024 09:05 GMT+0800", "2024-01-02 09:05:00+08:00"),
        ("45322.5", "2024-01-31 12:00:00"),
    ],
)
def test_a_time_is_read_however_it_is_spelled(written, meant):
    assert str(parse_time(written, None)) == meant


@pytest.mark.parametrize(
    "written",
    [None, "12:30", "June 2023", "2024", "1.70667E+09", "####", "01 02 2024", "1/2/2024", True, 0],
)
def test_no_part_of_a_time_is_guessed(written):
    with pytest.raises(ValueError, match=r"time|date"):
        parse_time(written, None)


def settle(*dates):
    order = DateOrder()
    for number, each in enumerate(dates, 1):
        order.see(f"row {number}", each)
    return order.settled()


def test_the_rest_of_the_file_settles_the_order():
    assert settle("01/02/2024 9:00", "13/02/2024") == "dmy"
    assert settle("01/02/2024 9:00", "1/13/2024", "45/45/2024") == "mdy"


@pytest.mark.parametrize("others", [(), ("13/01/2024", "01/13/2024")])
def test_an_order_that_the_file_leaves_open_is_asked_for(others):
    with pytest.raises(Invalid, match=r"row 1: .*01/02/2024.*--date-order dmy` for 2024-02-01"):
        settle("01/02/2024 9:00", *others)
