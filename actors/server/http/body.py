"""Reads a JSON request body, within the same size limit as the socket."""

from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from kind.protocol.method import MAX_LINE_BYTES

_TOO_LARGE = "the request is over the limit of 8 MiB"


async def json_body(request: Request) -> bytes:
    # Prevents CSRF: another site can post a form with the owner's cookie, but not JSON.
    if not request.headers.get("Content-Type", "").lower().startswith("application/json"):
        raise HTTPException(415, "send the request with Content-Type: application/json")
    if int(request.headers.get("Content-Length", 0)) > MAX_LINE_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    body = bytearray()
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_LINE_BYTES:
                raise HTTPException(413, _TOO_LARGE)
    return bytes(body)
