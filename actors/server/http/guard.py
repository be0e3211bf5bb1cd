"""`web.token`, and the middleware that requires it on every request."""

import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from actors.server.openai_api.schemas import Failure
from kind import disk

COOKIE = "kin_token"
TICKET_S = 300
_COOKIE_S = 365 * 86_400

_NO_KEY = Failure(
    401, "invalid_api_key", "give the text of web.token, in Kin's home, as the API key"
)
_FOREIGN = Failure(403, "foreign_origin", "a page from elsewhere may not call Kin")
_NO_TICKET = "请在终端运行 kin dashboard 来打开这个页面。\nRun `kin dashboard` to open this page.\n"


def read_or_create(path: Path) -> bytes:
    """Returns the token, creating one if the file is missing or empty, which would admit anyone."""
    token = path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""
    if not token:
        token = secrets.token_urlsafe(32)
        disk.write_atomic(path, token.encode())
    path.chmod(0o600)
    return token.encode()


class Tickets:
    """Single-use login tickets, which keep the token out of command lines and browser history."""

    def __init__(self) -> None:
        self._expires_at: dict[str, float] = {}

    def issue(self) -> str:
        ticket = secrets.token_urlsafe(24)
        self._expires_at[ticket] = time.monotonic() + TICKET_S
        return ticket

    def redeem(self, ticket: str) -> bool:
        expires_at = self._expires_at.pop(ticket, None)
        return expires_at is not None and time.monotonic() < expires_at


@dataclass
class TokenGuard:
    """Requires the token on all but the `public` paths, so a new route is guarded by default."""

    app: ASGIApp
    token: bytes
    tickets: Tickets
    public: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = None if scope["path"] in self.public else self._intercept(HTTPConnection(scope))
        await (response or self.app)(scope, receive, send)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """Returns the response that ends this request here, or None to let it through."""
        path = request.scope["path"]
        if path == "/" and self.tickets.redeem(request.query_params.get("ticket", "")):
            return self._log_in(request)
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        has_key = scheme.lower() == "bearer" and self._is_token(key.strip())
        cookies = (value for name, value in request.cookies.items() if name.startswith(COOKIE))
        if not (has_key or any(map(self._is_token, cookies))):
            if "text/html" in request.headers.get("Accept", ""):
                return PlainTextResponse(_NO_TICKET, 401, {"WWW-Authenticate": "Bearer"})
            return _NO_KEY.response()
        is_chat_app = has_key and path.startswith("/v1/")  # desktop apps have origins of their own
        return _FOREIGN.response() if _is_foreign(request) and not is_chat_app else None

    def _log_in(self, request: HTTPConnection) -> Response:
        response = RedirectResponse("/", 303)
        # Browsers share a host's cookies among its ports, and each port may be another companion.
        name = f"{COOKIE}_{request.url.port or 0}"
        response.set_cookie(name, self.token.decode(), _COOKIE_S, httponly=True, samesite="lax")
        return response

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self.token)


def _is_foreign(request: HTTPConnection) -> bool:
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("Host")
