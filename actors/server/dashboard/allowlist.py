"""The socket methods that the dashboard may call.

No method here may take a path, name a program or a variable, return a key or stop the daemon.
"""

# For a signed-in browser alone. None of them may be an MCP tool.
OWNER_METHODS = frozenset(
    {
        # A history to import
        "consolidation.begin",
        "consolidation.estimate",
        "history.close",
        "history.continue",
        "history.open",
        "history.status",
        # Who Kin is
        "persona.card",
        "persona.change",
        "persona.portrait",
        "persona.read",
        # The phone
        "phone.add",
        "phone.list",
        "phone.login",
        "phone.pair",
        "phone.remove",
        "phone.scan",
        # Profile
        "fact.correct",
        "fact.lift",
        "fact.reweigh",
        "profile.add",
        "profile.read",
        # Doings
        "exploration.postpone",
        "task.close",
        "work.send",
        "work.text",
        # Settings
        "archive.backup",
        "backup.list",
        "guide.begin",
        "guide.end",
        "model.choose",
        "model.list",
        "model.read",
        "settings.change",
        "settings.read",
    }
)

# For any holder of `web.token`, which is also typed into chat apps. It never grows.
ALLOWED_METHODS = frozenset(
    {
        # Every view
        "changes.wait",
        "source.read",
        "status",
        "why",
        # Now
        "affect.history",
        "state",
        # Chat and memory
        "chat.history",
        "chat.send",
        "chat.shown",
        "events.list",
        "events.read",
        "facts.list",
        "recall",
        "source.correct",
        "source.forget",
        "understandings.list",
        # Graph and doings
        "exploration.list",
        "exploration.stop",
        "graph.find",
        "graph.grounds",
        "graph.near",
        "plan.abandon",
        "plan.list",
        "reminder.cancel",
        "reminder.list",
        "task.list",
        "work.list",
        "work.read",
        # Growth and upkeep
        "growth.read",
        "growth.revert",
        "trait.revoke",
        "channel.list",
        "contact.pause",
        "contact.resume",
        "habits.list",
        "habits.set",
        "habits.undo",
        "jobs.list",
        "jobs.retry",
        "model.resume",
        "usage.days",
        # Bond
        "bond",
        "bond.figure",
        "bond.moments",
        "bond.titles",
        "bond.touch",
        "figure.change",
        "figure.settings",
        "figure.skins",
    }
)
