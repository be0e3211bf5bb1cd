"""Seeded ways to spoil a JSON value, or the bytes of a file."""

ODD = [
    *(None, True, False, [], {}, [None], [[]], {"": None}, {"hex": "zz"}),
    *(0, -1, 1, 0.5, -0.0, 1e-320, 2**31, 2**53, 2**63 - 1, 2**63, -(2**63) - 1, 10**30, 1e308),
    *(float("nan"), float("inf"), "NaN", "-1", "1e999", "²", "٣", "9" * 5000),
    *("", " ", "\0", "a\0b", "\n", "\ud83d", "\u202e", "\x1b[2J", "İß", "👩‍👩‍👧", "…", "字" * 2000),
    *('"', "'; --", "%_\\", "{0} {x} %s", "NEAR(a b) OR *", "(["),
    *("1900-01-01T00:00:00+23:59", "2999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+14:00"),
    *("9999-12-31T23:59:59-14:00", "2026-02-30T12:00:00Z", "1900-01-01", "2999-12-31"),
    *("0000年0月0日", "9999年12月31日", "99999999999天前", "in 99999999999 days", "每天25点提醒我"),
]
_STRAY = [b"\0", b"\xff", b'"', b"\\", b"\n", b"\r", b",", b"[", b"}", b"\xef\xbb\xbf", b"9" * 30]


def spoil_value(value, random):
    """A copy with one part replaced, dropped or repeated."""
    if not value or not isinstance(value, dict | list) or random.random() < 0.05:
        return random.choice(ODD)
    copy, roll = value.copy(), random.random()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if roll < 0.1:
        del copy[key]
    elif roll < 0.2 and isinstance(copy, list):
        copy.append(copy[key])
    else:
        copy[key] = spoil_value(copy[key], random)
    return copy


def spoil_bytes(data, random):
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(data) + 1)
        end = start + random.choice([0, 1, 1, 1, 4, 40, len(data)])
        choices = [b"", random.choice(_STRAY), random.randbytes(1), data[start:end] * 2]
        data = data[:start] + random.choice(choices) + data[end:]
        if data and random.random() < 0.5:  # in place, so that a binary format's offsets hold
            at = random.randrange(len(data))
            data = data[:at] + random.randbytes(1) + data[at + 1 :]
    return data
