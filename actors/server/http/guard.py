"""Who may make a request: any holder of `web.token`, and for settings only a signed-in browser.

A ticket, which only the socket issues, gives a browser both the token and the owner's key. The key
is sent as a header and not as a cookie, since a cookie also goes to every other port of the host,
where a chat app may be listening.
"""

import hmac
import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from actors.server.openai_api.schemas import Failure
from kind import disk
from kind.errors import KinError

COOKIE = "kin_token"
OWNER_COOKIE, OWNER_HEADER = "kin_owner", "Kin-Owner"
TICKET_S = 300
_HANDOVER_S = 60
_COOKIE_S = 365 * 86_400

_NO_KEY = Failure(
    401, "invalid_api_key", "give the text of web.token, in Kin's home, as the API key"
)
_FOREIGN = Failure(403, "foreign_origin", "a page from elsewhere may not call Kin")
_NO_TICKET = "请在终端运行 kin dashboard 来打开这个页面。\nRun `kin dashboard` to open this page.\n"
NOT_OWNER = KinError(
    "For this, sign this browser in again: run `kin dashboard` where Kin is installed.",
    zh="这里需要让浏览器重新登录：在装着 Kin 的电脑上运行 `kin dashboard`。",
)


def read_or_create(path: Path) -> bytes:
    """Returns the token, creating one if the file is missing or empty, which would admit anyone."""
    token = path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""
    if not token:
        token = secrets.token_urlsafe(32)
        disk.write_atomic(path, token.encode())
    path.chmod(0o600)
    return token.encode()


def owner_key(owner_token: bytes, token: bytes) -> str:
    """Depends on both files, so that deleting either one revokes it."""
    return hmac.new(owner_token, token, "sha256").hexdigest()


def is_owner(request: HTTPConnection) -> bool:
    return bool(request.scope.get("is_owner"))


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
    owner_key: str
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
        given = request.headers.get(OWNER_HEADER, "")
        request.scope["is_owner"] = secrets.compare_digest(given.encode(), self.owner_key.encode())
        is_chat_app = has_key and path.startswith("/v1/")  # desktop apps have origins of their own
        return _FOREIGN.response() if _is_foreign(request) and not is_chat_app else None

    def _log_in(self, request: HTTPConnection) -> Response:
        response = RedirectResponse("/", 303)
        # Browsers share a host's cookies among its ports, and each port may be another companion.
        port, token = request.url.port or 0, self.token.decode()
        response.set_cookie(f"{COOKIE}_{port}", token, _COOKIE_S, httponly=True, samesite="lax")
        # The page moves this one into its own storage at once: see static/shell/owner.js.
        response.set_cookie(f"{OWNER_COOKIE}_{port}", self.owner_key, _HANDOVER_S, samesite="lax")
        return response

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self.token)


@dataclass
class OwnerOnly:
    """Marks a route that `web.token` alone does not open."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        error = {"message": str(NOT_OWNER), "data": {"zh": NOT_OWNER.zh}}
        allowed = is_owner(HTTPConnection(scope))
        await (self.app if allowed else JSONResponse({"error": error}, 403))(scope, receive, send)


def _is_foreign(request: HTTPConnection) -> bool:
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("Host")
