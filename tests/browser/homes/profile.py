"""A made-up profile, from statements that need no model."""

STATEMENTS = {
    "zh": ("我对花生过敏", "以后话少点", "我住在杭州"),
    "en": ("I'm allergic to peanuts", "From now on, keep it short", "I live in Leeds"),
}


def furnish(kin, language):
    """Returns the ids of the messages."""
    source_ids = [kin.hear(text) for text in STATEMENTS[language]]
    kin.settle()
    return source_ids
