"""When Kin may write, and how a message is delivered."""
