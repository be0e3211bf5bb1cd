"""The socket methods that the page may call.

`web.token` is also typed into chat apps, so it must not open what names a file or stops the daemon.
"""

OFFERED = frozenset(
    {
        # Every view
        "changes.wait",
        "source.read",
        "status",
        "why",
        # Now
        # Chat and memory
        # Graph and doings
        # Growth and upkeep
        # Bond
    }
)
