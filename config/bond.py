"""The `[bond]` table."""

from config.values import Section


class Bond(Section):
    pass
