"""Install advice for optional extras. Kin is on no index, so the advice uses its clone."""


def how_to_add(extra: str) -> str:
    command = f"pipx install --force '.[{extra}]'"
    return f"install Kin again with the {extra} extra, as by `{command}` in its clone"
