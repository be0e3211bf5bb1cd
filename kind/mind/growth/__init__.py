"""How the personality may change: slowly, on evidence, and never on Kin's own word."""
