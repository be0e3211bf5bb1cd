"""Drafts messages from templates. Anything attributed to the owner is a verbatim quote."""

from collections.abc import Sequence

from config.settings import Settings
from kind.judge.interface import Draft, Situation
from kind.judge.rules import events, signals, tables
from kind.judge.rules.matching import Passage, plain
from kind.mind import shares
from kind.mind.concerns import Concern, ConcernKind
from kind.mind.desires import Desire
from kind.mind.shares import Mention
from kind.mind.sources import Role, Source
from kind.mind.text import words


def safety_bubbles(text: str, settings: Settings) -> list[str]:
    """Returns the reply to signs of danger. Its last bubble points to people who can help."""
    language = words.language_of(text, settings.language)
    pointer = settings.safety.help or tables.say("safety_help", language)
    return [tables.say("safety_heard", language), tables.say("safety_ask", language), pointer]


def of_result(situation: Situation, desire: Desire) -> Draft | None:
    """Drafts one untold finding, verbatim. Returns None if the desire has no findings."""
    found = [s for s in situation.findings if s.finding.exploration_id == desire.exploration_id]
    if not found:
        return None
    language = situation.settings.language
    untold = shares.next_to_tell(found, desire.evidence_ids)
    if untold is None:
        return Draft(action="withdraw", reason=tables.say("all_told", language))
    text = untold.finding.text
    language = words.language_of(untold.question, language)
    said = (
        tables.say("looked_into", language, question=untold.question),
        tables.say("found" if untold.verified else "found_unverified", language, text=text),
    )
    mention = Mention(finding_id=untold.finding.id)
    return Draft(action="send", bubbles=said, gist=text, findings=(mention,))


def bubbles(situation: Situation, desire: Desire) -> tuple[str, ...]:
    concerns = [each for each in situation.mind.concerns if each.id in desire.concern_ids]
    owners = [source for source in situation.subject if source.role is Role.OWNER]
    quote = _quote(owners, concerns, desire)
    language = words.language_of(quote or desire.topic, situation.settings.language)
    if any(each.kind is ConcernKind.DISTRESS for each in concerns) or any(
        signals.danger(Passage(source.text)) for source in owners
    ):
        language = words.language_of(owners[-1].text, language) if owners else language
        return tables.say("check_in", language), tables.say("check_in_offer", language)
    if request := next((each.owner_request for each in concerns if each.owner_request), None):
        language = words.language_of(request.action, situation.settings.language)
        asking = tables.say(f"request_{request.status}", language, action=request.action)
        return asking, tables.say("request_freely", language)
    opening = "quoting" if quote else "thinking"
    is_the_day = desire.follow_up and any(each.yearly for each in concerns)
    closing = "the_day" if is_the_day else _closing(desire, quote)
    return tuple(
        tables.say(template, language, quote=quote, topic=desire.topic)
        for template in (opening, closing)
    )


def _closing(desire: Desire, quote: str | None) -> str:
    name = events.named(desire.topic)
    tone = tables.events().events[name].tone if name else None
    if tone == "mourning":
        return "ask_mourning"
    grave = tone == "grave" or signals.serious(Passage(f"{desire.topic}\n{quote or ''}"))
    if not desire.follow_up:
        return "offer_grave" if grave else "offer" if quote else "offer_unquoted"
    if grave:
        return "ask_grave"
    return f"ask_{tone or 'general'}"


def _quote(owners: Sequence[Source], concerns: Sequence[Concern], desire: Desire) -> str | None:
    """Returns the words that opened the concern, or else the latest on the topic."""
    for concern in concerns:
        if any(concern.content.strip("…") in source.text for source in owners):
            return concern.content
    passages = [Passage(source.text) for source in reversed(owners)]
    for term in sorted(words.query_terms(plain(desire.topic)), key=len, reverse=True):
        for passage in passages:
            if (start := passage.text.find(term)) >= 0:
                return passage.quote(start, start + len(term))
    if not passages:
        return None
    start = len(passages[0].text) - len(passages[0].text.lstrip())
    return passages[0].quote(start, start + 1)
