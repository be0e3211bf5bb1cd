import pytest
from pydantic import TypeAdapter, ValidationError

from kind.records import Time


@pytest.mark.parametrize(
    "at", ["2999-12-31T23:59:59-23:59", "1900-01-01T00:00:00+08:00", "9999-12-31T23:59:59-23:59"]
)
def test_a_time_that_could_not_be_read_back_in_utc_is_refused(at):
    with pytest.raises(ValidationError, match="between 1900 and 2999"):
        TypeAdapter(Time).validate_python(at)
