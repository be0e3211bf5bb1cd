"""Lets a method edit the home's settings, one edit at a time, and applies the result at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from actors.server.control import Control
from config import files
from kind.errors import Invalid, KinError

_lock = threading.Lock()  # or concurrent edits would overwrite each other


@contextmanager
def editing(daemon: Control) -> Iterator[None]:
    """Refuses to go on if kin.toml is invalid, since the owner may be halfway through an edit."""
    with _lock:
        try:
            files.load_settings(daemon.world.home.settings)
            yield
        except files.ConfigError as error:
            raise Invalid(str(error), zh=f"设置文件有错，请先改好它：{error.zh}") from None
        except FileNotFoundError:
            raise Invalid(
                "There is no kin.toml yet; run `kin init`",
                zh="还没有 kin.toml，请先运行 `kin init`",
            ) from None
        except OSError as error:
            cause = error.strerror
            raise KinError(f"kin.toml: {cause}", zh=f"没能写入 kin.toml：{cause}") from None
        daemon.reloader.reload()
