"""Size limits on input. Length alone is not enough: parsed, `[],` takes twenty times its size."""

import re
from itertools import islice

MAX_RECORD = 64 * 1024 * 1024
MAX_PIECES = 200_000
TOO_MANY_VALUES = "past the limit of about 100,000 values"

_PIECE = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


def has_too_many_values(text: bytes) -> bool:
    """Counts strings, commas and brackets, without parsing the JSON."""
    return len(text) > MAX_PIECES and any(islice(_PIECE.finditer(text), MAX_PIECES, None))
