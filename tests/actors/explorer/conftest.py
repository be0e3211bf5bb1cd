from contextlib import closing

import pytest

from tests.support.fakes.explorer import FakeExplorer


@pytest.fixture
def explorer(tmp_path):
    with closing(FakeExplorer(tmp_path)) as fake:
        yield fake
