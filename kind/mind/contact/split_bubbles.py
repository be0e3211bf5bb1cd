"""Splits and merges bubbles to fit a platform's limits on length and count."""

from collections.abc import Iterable, Iterator

from config.channels import CHANNELS, ChannelName

_PAUSES = ("\n\n", "\n", "。", ". ", "，", " ")


def fit(texts: Iterable[str], channel: ChannelName, at_most: int | None = None) -> list[str]:
    """Returns the fitted bubbles. The length limit wins, so there may be more than `at_most`."""
    longest = CHANNELS[channel].max_chars
    if longest is None:
        return list(texts)
    bubbles = [piece for text in texts for piece in _cut(text, longest) if piece.strip()]
    while at_most and len(bubbles) > at_most:
        pairs = [f"{bubbles[n]}\n{bubbles[n + 1]}" for n in range(len(bubbles) - 1)]
        shortest = min(pairs, key=_utf16_length)
        if _utf16_length(shortest) > longest:
            break
        index = pairs.index(shortest)
        bubbles[index : index + 2] = [shortest]
    return bubbles


def _cut(text: str, longest: int) -> Iterator[str]:
    while _utf16_length(text) > longest:
        head = text.encode("utf-16-le")[: 2 * longest].decode("utf-16-le", "ignore")
        ends = (head.rfind(pause) + len(pause) for pause in _PAUSES)
        end = next((end for end in ends if end > len(head) / 2), len(head))
        yield text[:end]
        text = text[end:]
    yield text


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
