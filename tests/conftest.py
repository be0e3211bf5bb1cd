import gc
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import hypothesis
import pytest

from tests.support.fakes.model import FakeModel
from tests.support.fakes.phones import phones as phones
from tests.support.fakes.webhook import FakeWebhook
from tests.support.harness import Process, Rig

_MARKED_FOLDERS = ("browser", "chaos", "sim")
_DAEMON_FIXTURES = {"daemon", "forked_restore", "program"}


def pytest_configure():
    gc.disable()  # what collection imports is no garbage
    hypothesis.settings.register_profile("untimed", deadline=None)  # speed is for benchmarks
    hypothesis.settings.load_profile("untimed")


def pytest_itemcollected(item):
    folder = item.path.relative_to(Path(__file__).parent).parts[0]
    if folder in _MARKED_FOLDERS:
        item.add_marker(folder)
    if _DAEMON_FIXTURES.intersection(item.fixturenames):
        item.add_marker("daemon")


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


@pytest.fixture
def home():
    """A home with a short path, since a socket's path is limited to about 100 bytes."""
    with tempfile.TemporaryDirectory(prefix="kin-") as folder:
        yield Path(folder, "home")


def _starter(kind, home):
    with ExitStack() as running:
        yield lambda *args, **kwargs: running.enter_context(closing(kind(home, *args, **kwargs)))


@pytest.fixture
def rig(home):
    """Call it with the text of kin.toml, for a Kin with no threads."""
    yield from _starter(Rig, home)


@pytest.fixture
def daemon(home):
    """Call it with the text of kin.toml, for the real daemon."""
    yield from _starter(Process, home)


@pytest.fixture
def model():
    with closing(FakeModel()) as fake:
        yield fake


@pytest.fixture
def webhook():
    with closing(FakeWebhook()) as fake:
        yield fake
