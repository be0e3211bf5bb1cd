"""The web dashboard. `static/` is served as written, with no build step."""
