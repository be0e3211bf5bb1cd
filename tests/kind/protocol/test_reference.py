from actors.server.methods import HANDLERS
from kind.protocol import METHODS, reference


def test_the_socket_page_is_current(pytestconfig):
    written = (pytestconfig.rootpath / "docs/reference/socket.md").read_text(encoding="utf-8")
    assert written == reference.page(), "run `make docs`"


def test_every_declared_method_is_served():
    assert HANDLERS.keys() == METHODS.keys()
