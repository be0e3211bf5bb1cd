"""Where `kin-daemon` begins: it checks the system before it imports what only Unix has."""

from kind.platforms import refuse_windows


def main() -> None:
    refuse_windows()
    from actors import main as daemon

    daemon.main()
