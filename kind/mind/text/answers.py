"""Words the findings of a lookup that the owner asked for, as bubbles or as a file."""

from collections.abc import Sequence

from config.language import Language, Phrase
from kind.mind.explorations import Exploration, Finding
from kind.mind.text.words import clip

# What still reads well on a phone. The rest goes in a file.
_FINDINGS, _FINDING_CHARS, _SOURCES = 6, 600, 2
_GAPS, _GAP_CHARS = 3, 200

_FOUND = Phrase("「{question}」查到了这些", "Here is what I found on: {question}")
_NOTHING = Phrase("「{question}」我没查到", "I found nothing on: {question}")
_UNVERIFIED = Phrase("（未核实）", " (unverified)")
_UNKNOWN = Phrase("没能打开：{text}", "Could not be reached: {text}")
_OPEN = Phrase("还不清楚：{text}", "Still unclear: {text}")
_REST = Phrase("完整的结果在文件里", "The full answer is in the file")


def fits_in_chat(findings: Sequence[Finding]) -> bool:
    return len(findings) <= _FINDINGS and all(len(f.text) <= _FINDING_CHARS for f in findings)


def bubbles(run: Exploration, findings: Sequence[Finding], language: Language) -> list[str]:
    """Returns an opening, a bubble for each finding with its sources, and one for the gaps."""
    said = [(_FOUND if findings else _NOTHING).say(language, question=run.question)]
    given = set[str]()
    for finding in findings[:_FINDINGS]:
        text, *sources = _lines(finding, language)
        # A page is linked once, but each finding that is unverified must say so.
        new = [each for each in sources[:_SOURCES] if each not in given]
        given.update(set(new).intersection(finding.sources))
        said.append("\n".join([clip(text, _FINDING_CHARS), *new]))
    said += gaps(run, language)
    return said if fits_in_chat(findings) else [*said, _REST.say(language)]


def gaps(run: Exploration, language: Language) -> list[str]:
    """Returns a bubble on what the run could not reach or settle, or none."""
    lines = [clip(each, _GAP_CHARS) for each in _gap_lines(run, language, _GAPS)]
    return ["\n".join(lines)] if lines else []


def markdown(run: Exploration, findings: Sequence[Finding], language: Language) -> str:
    items = ["\n  - ".join(_lines(each, language)) for each in findings]
    items += _gap_lines(run, language, None)
    return "\n".join([f"# {run.question}", "", *(f"- {each}" for each in items), ""])


def _lines(finding: Finding, language: Language) -> list[str]:
    """Returns a finding's text and then its sources, those that were really opened first."""
    mark = _UNVERIFIED.say(language)
    opened = [each for each in finding.sources if each not in finding.unverified]
    # The space keeps a chat app from taking the mark for part of the link.
    unopened = [f"{each} {mark.strip()}" for each in finding.unverified]
    return [finding.text if finding.sources else finding.text + mark, *opened, *unopened]


def _gap_lines(run: Exploration, language: Language, most: int | None) -> list[str]:
    return [
        *(_UNKNOWN.say(language, text=each) for each in run.unknown[:most]),
        *(_OPEN.say(language, text=each) for each in run.open_questions[:most]),
    ]
