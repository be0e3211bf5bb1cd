"""Programs that some tests need. CI installs them, and so may not skip."""

import os
import shutil

import pytest


def need(*names):
    """The path of the first of these that is installed."""
    for path in filter(None, map(shutil.which, names)):
        return path
    missing = pytest.fail if os.environ.get("KIN_TEST_NO_SKIPS") else pytest.skip
    return missing(f"{names[0]} is not on PATH")
