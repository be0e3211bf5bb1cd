"""Some days of token use, and a preference that the owner has set."""

LINES = (
    ("纸箱买好了", "The boxes have come"),
    ("书比想的多", "There are more books than I thought"),
    ("厨房收完了", "The kitchen is packed"),
)


def settings(model):
    return model.settings


def furnish(kin, model, language):
    for line in LINES:
        kin.skip(days=1)
        kin.chat(line[language == "en"])
    kin.call("habits.set", name="daily_limit", value="3")
