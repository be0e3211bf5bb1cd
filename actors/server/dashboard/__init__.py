"""The owner's page. `static/` is served as it is written, with no build step."""
