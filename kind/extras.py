"""Kin's optional parts. It is on no index, so advice must never have an installer look it up."""


def how_to_add(extra: str) -> str:
    command = f"pipx install --force '.[{extra}]'"
    return f"install Kin again with the {extra} extra, as by `{command}` in its clone"
