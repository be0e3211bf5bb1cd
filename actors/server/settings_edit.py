"""Lets a method edit the home's settings, one edit at a time, and applies the result at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from actors.server.control import Control
from config import files
from config.settings import Settings
from kind.errors import Invalid, KinError
from kind.home import Home

_lock = threading.Lock()  # or concurrent edits would overwrite each other


@contextmanager
def editing(daemon: Control) -> Iterator[None]:
    with _lock:
        with readable(daemon.world.home):
            yield
        daemon.reloader.reload()


@contextmanager
def readable(home: Home) -> Iterator[Settings]:
    """Refuses to go on if kin.toml is invalid, since the owner may be halfway through an edit."""
    try:
        yield files.load_settings(home.settings)
    except files.ConfigError as error:
        raise Invalid(str(error), zh=f"设置文件有错，请先改好它：{error.zh}") from None
    except FileNotFoundError:
        raise Invalid(
            "There is no kin.toml yet; run `kin init`", zh="还没有 kin.toml，请先运行 `kin init`"
        ) from None
    except OSError as error:
        cause = error.strerror
        raise KinError(f"nothing was saved: {cause}", zh=f"没能保存：{cause}") from None
