"""One HTTP request under a total deadline, which can be abandoned part-way.

httpx's own timeouts start again with every byte, and a queued model request is sent blank
lines for minutes.
"""

import asyncio
import ipaddress
import socket
import ssl
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future, wait
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache, partial
from typing import Any, Self, TypeVar

import httpx
from socksio import SOCKSError

from config.language import Phrase
from kind.clock import Clock
from kind.errors import Interrupted

MAX_RESPONSE_BYTES = 8 * 1024 * 1024
_POLL_S = 0.1
_CONNECT_S = 10
_LONGEST_WAIT_S = 3600

CANNOT_CONNECT = Phrase("连不上服务器（{kind}），请检查网络、代理和地址", "cannot connect ({kind})")
TOO_SLOW = Phrase("等了 {seconds} 秒没有回应，请检查网络或代理", "no answer within {seconds} s")
BROKE_OFF = Phrase("连接中途断了（{kind}），请检查网络或代理", "the connection failed ({kind})")
TOO_LARGE = Phrase("返回的内容超过了 {mib} MiB 的上限", "the answer is larger than {mib} MiB")
BAD_ADDRESS = Phrase(
    "地址或环境变量里的代理写得不对，请检查一下",
    "its address, or a proxy set in the environment, is not valid",
)

T = TypeVar("T")


class RequestFailed(Exception):
    """`zh` is the cause in Chinese, for those that an owner may read."""

    def __init__(self, message: str, *, zh: str | None = None) -> None:
        super().__init__(message)
        self.zh = zh or message

    @classmethod
    def of(cls, cause: Phrase, **fields: object) -> Self:
        return cls(cause.say("en", **fields), zh=cause.say("zh", **fields))


class NotSent(RequestFailed):
    """No connection was made, so the server saw nothing."""


class NoAnswer(RequestFailed):
    """The request may have arrived, and no whole answer came back."""


class TimedOut(NoAnswer):
    """The deadline passed."""


def request(
    method: str,
    url: str,
    *,
    deadline_s: float,
    json: object = None,
    content: bytes | None = None,
    form: Mapping[str, str | None] | None = None,
    files: Mapping[str, tuple[str, bytes, str]] | None = None,
    headers: Mapping[str, str] | None = None,
    interrupted: Callable[[], bool] = lambda: False,
    max_bytes: int = MAX_RESPONSE_BYTES,
    on_event: Callable[[bytes], None] | None = None,
    proxy: str | None = None,
) -> httpx.Response:
    """Sends a request. `on_event` gets each server-sent event's data; other bodies come whole.

    `proxy` takes the place of any in the environment.
    """

    async def exchange() -> httpx.Response:
        async with (
            _client(url, proxy) as client,
            client.stream(
                method, url, json=json, content=content, data=form, files=files, headers=headers
            ) as answer,
        ):
            return await _read_body(answer, max_bytes, on_event)

    return _with_deadline(exchange, deadline_s, interrupted)


def get_at(
    address: str, url: httpx.URL, deadline: float, interrupted: Callable[[], bool], max_bytes: int
) -> httpx.Response:
    """GETs the URL from that IP address, with no second DNS lookup, proxy or redirect.

    The certificate must still be that of the URL's name. `deadline` is on the monotonic clock.
    """
    request = _page_request(url.copy_with(host=address), url.netloc.decode())
    request.extensions = {**request.extensions, "sni_hostname": url.raw_host.decode()}
    return _get_page(request, None, deadline, interrupted, max_bytes)


def get_through(
    proxy: str, url: httpx.URL, deadline: float, interrupted: Callable[[], bool], max_bytes: int
) -> httpx.Response:
    """GETs the URL through that proxy, which resolves the name. No redirect is followed."""
    request = _page_request(url, url.netloc.decode())
    return _get_page(request, proxy, deadline, interrupted, max_bytes)


def _page_request(url: httpx.URL, host: str) -> httpx.Request:
    headers = {"Host": host, "Accept-Encoding": "gzip", "User-Agent": "kin-mind"}
    timeout = httpx.Timeout(None, connect=_CONNECT_S).as_dict()
    return httpx.Request("GET", url, headers=headers, extensions={"timeout": timeout})


def _get_page(
    request: httpx.Request,
    proxy: str | None,
    deadline: float,
    interrupted: Callable[[], bool],
    max_bytes: int,
) -> httpx.Response:
    async def exchange() -> httpx.Response:
        async with httpx.AsyncHTTPTransport(verify=_tls(), proxy=proxy) as transport:
            response = await transport.handle_async_request(request)
            # In any other encoding, one chunk could expand without limit before it is counted.
            if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
                raise NoAnswer("the answer is packed in a way that was not asked for")
            return await _read_body(response, max_bytes)

    return _with_deadline(exchange, deadline - time.monotonic(), interrupted)


def wait_for(look_up: Callable[[], T], deadline: float, interrupted: Callable[[], bool]) -> T:
    """Waits for a blocking lookup, in DNS or a search library, until the deadline at most."""
    future = _in_thread(look_up)
    while not wait([future], _POLL_S).done:
        if interrupted():
            raise Interrupted
        if time.monotonic() > deadline:
            raise NoAnswer("no answer in time")
    return future.result()


def _in_thread(look_up: Callable[[], T]) -> Future[T]:
    """Runs a lookup on a thread that can be abandoned, since it cannot be cancelled."""
    future = Future[T]()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(look_up())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, name="look-up", daemon=True).start()
    return future


class _Loop(asyncio.SelectorEventLoop):
    """An event loop that closes without waiting for DNS lookups, unlike the stock one."""

    async def getaddrinfo(self, *args: Any, **options: Any) -> Any:
        return await asyncio.wrap_future(_in_thread(partial(socket.getaddrinfo, *args, **options)))


def _with_deadline(
    begin: Callable[[], Awaitable[httpx.Response]],
    deadline_s: float,
    interrupted: Callable[[], bool],
) -> httpx.Response:
    async def watch() -> httpx.Response:
        exchange = asyncio.ensure_future(begin())
        async with asyncio.timeout(deadline_s):
            while not (await asyncio.wait([exchange], timeout=_POLL_S))[0]:
                if interrupted():
                    raise Interrupted
        return exchange.result()

    # Only the class of an error is passed on: its text may hold the address, and so a secret.
    try:
        with asyncio.Runner(loop_factory=_Loop) as runner:
            return runner.run(watch())
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError) as error:
        raise NotSent.of(CANNOT_CONNECT, kind=type(error).__name__) from None
    except TimeoutError:
        raise TimedOut.of(TOO_SLOW, seconds=f"{deadline_s:g}") from None
    except httpx.HTTPError as error:
        raise NoAnswer.of(BROKE_OFF, kind=type(error).__name__) from None


def retry_after_s(response: httpx.Response) -> float:
    """Parses `Retry-After`: seconds, or a date measured by the server's own clock."""
    after = response.headers.get("Retry-After", "").strip()
    if after.isdecimal():
        return min(float(after), _LONGEST_WAIT_S)
    if (until := _date(after)) is None:
        return 0
    now = _date(response.headers.get("Date", "")) or Clock().now()
    return min(max((until - now).total_seconds(), 0), _LONGEST_WAIT_S)


def _date(header: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(header)
    except (OverflowError, ValueError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


async def _read_body(
    response: httpx.Response, max_bytes: int, on_event: Callable[[bytes], None] | None = None
) -> httpx.Response:
    events = response.is_success and "event-stream" in response.headers.get("Content-Type", "")
    body, size = bytearray(), 0
    async for chunk in response.aiter_bytes():
        body += chunk
        if (size := size + len(chunk)) > max_bytes:
            raise NoAnswer.of(TOO_LARGE, mib=max_bytes >> 20)
        if on_event and events and b"\n" in chunk:
            *lines, body = body.split(b"\n")
            for line in lines:
                if line.startswith(b"data:"):
                    on_event(bytes(line.removeprefix(b"data:").strip()))
    decoded = [pair for pair in response.headers.raw if pair[0].lower() != b"content-encoding"]
    return httpx.Response(response.status_code, headers=decoded, content=bytes(body))


def _client(url: str, proxy: str | None) -> httpx.AsyncClient:
    try:
        remote = not is_loopback(httpx.URL(url).host)  # loopback bypasses any proxy
        return httpx.AsyncClient(
            trust_env=remote,
            proxy=proxy if remote else None,
            verify=_tls(),
            timeout=httpx.Timeout(None, connect=_CONNECT_S),
        )
    except (httpx.InvalidURL, ValueError):
        raise NotSent.of(BAD_ADDRESS) from None


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
