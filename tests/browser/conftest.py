from contextlib import ExitStack

import pytest

from tests.support.browser import chromium, visit
from tests.support.programs import need


@pytest.fixture(scope="module")  # while Playwright runs, no other test can use asyncio
def browser():
    with chromium(need("chromium", "chromium-browser", "google-chrome")) as running:
        yield running


@pytest.fixture
def dashboard(browser, daemon):
    """Call it with a daemon and a view, for that view's page."""
    with ExitStack() as pages:
        yield lambda *args, **options: pages.enter_context(visit(browser, *args, **options))
