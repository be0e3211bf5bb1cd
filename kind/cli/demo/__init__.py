"""What `kin demo` is made of: a story, a model that reads from it, and a player."""
