"""Opens the dashboard in a browser."""

import threading
import webbrowser

from config.language import Phrase
from kind.cli.terminal import Localizer, say
from kind.client import Client

_ADDRESS = Phrase(
    "如果浏览器没有打开，请在五分钟内访问这个地址（只能用一次）：",
    "If no browser opens, visit this address within five minutes. It works once:",
)


def open_dashboard(kin: Client, *, in_browser: bool = True) -> None:
    say(Localizer(kin.call("status"))(_ADDRESS), kin.call("dashboard.open")["url"])
    if in_browser:
        # It has its own ticket, so the printed one is still good if the wrong browser opens.
        url = kin.call("dashboard.open")["url"]
        opening = threading.Thread(target=webbrowser.open, args=(url,), daemon=True)
        opening.start()
        opening.join(5)  # some browsers do not return until they are closed
