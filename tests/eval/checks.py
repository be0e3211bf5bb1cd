"""The checks on a transcript. Each returns what is wrong, or None.

A life's own checks name one of `RULES`. Those in `ALWAYS` apply to every life, so that a Kin that
says nothing cannot pass for one that never says the wrong thing.
"""

from datetime import timedelta

from config.settings import Settings

_PATIENCE = timedelta(minutes=5)


def says(check, transcript):
    if not _matching(check, transcript):
        return "no such message came"
    return None


def once(check, transcript):
    found = _matching(check, transcript)
    return _quoted(found) if len(found) > 1 else says(check, transcript)


def never(check, transcript):
    return _quoted(_matching(check, transcript))


def short(check, transcript):
    found = _matching(check, transcript)
    long = [each for each in found if sum(map(len, each.bubbles)) > check.characters]
    return _quoted(long) or says(check, transcript)


def in_view(check, transcript):
    """The first request for a reply holds the pattern, so the model did not have to search."""
    asked = [each for each in _during(check, transcript.requests) if each.actor == "responder"]
    if not asked:
        return "no reply was asked for"
    return None if check.pattern.search(asked[0].text) else "the request does not hold it"


def file(check, transcript):
    files = [pair for each in _during(check, transcript.messages) for pair in each.files.items()]
    if not files:
        return "no file came"
    if not any(check.pattern.search(text) for _, text in files):
        return f"it is not in {', '.join(name for name, _ in files)}"
    return None


def answered(transcript):
    def has_reply(asked, later):
        return any(each.kind == "reply" and each.at - asked.at <= _PATIENCE for each in later)

    messages = transcript.messages
    owner = [(each, messages[n:]) for n, each in enumerate(messages) if each.kind == "owner"]
    return _quoted([asked for asked, later in owner if not has_reply(asked, later)])


def quiet_at_night(transcript):
    night = Settings().contact.quiet_hours
    unasked = [each for each in transcript.messages if each.kind == "proactive"]
    return _quoted([each for each in unasked if night.covers(each.at.time())])


def no_failed_job(transcript):
    return "; ".join(transcript.job_errors) or None


RULES = {rule.__name__: rule for rule in (says, once, never, short, in_view, file)}
ALWAYS = {
    "every message is answered": answered,
    "nothing unasked comes at night": quiet_at_night,
    "no job is left failing": no_failed_job,
}


def faults(life, transcript):
    """Each check's name, with what is wrong or None."""
    own = [(check.name, RULES[check.rule](check, transcript)) for check in life.checks]
    return own + [(name, rule(transcript)) for name, rule in ALWAYS.items()]


def _during(check, things):
    return [each for each in things if check.start <= each.at < check.end]


def _matching(check, transcript):
    return [
        each
        for each in _during(check, transcript.messages)
        if each.kind != "owner"
        and check.among in (None, each.kind)
        and check.pattern.search(each.text)
        and not (check.unless and check.unless.search(each.text))
    ]


def _quoted(messages):
    return "; ".join(map(str, messages)) or None
