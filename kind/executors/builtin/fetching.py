"""Fetches one page from the public web, and from nowhere else.

With no proxy, the guard is to connect to the very address that was checked. A proxy resolves the
name again, out of sight, so through one only HTTPS is spoken: a private host that the name is
pointed at has no certificate for it, and is sent no request.
"""

import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

import httpx

from kind import http
from kind.errors import Invalid, KinError
from kind.executors.builtin.addresses import Ip, is_fake, is_public, web_address

MAX_PAGE_BYTES = 5 * 1024 * 1024
_MAX_REDIRECTS = 5
_PRIVATE = "it leads to a private or local address, which is never opened"
_FAKE_IP = (
    "its name resolves to a proxy's made-up address (fake-IP mode), so no page can be read until "
    "the owner names that proxy in reach.proxy"
)


class Unreachable(KinError):
    """The resource could not be reached, which does not mean that it is absent."""


def resolve(host: str) -> list[Ip]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [ip_address(place[0]) for *_, place in found]


@dataclass(frozen=True)
class Fetcher:
    resolve: Callable[[str], Sequence[Ip]] = resolve
    allows: Callable[[Ip], bool] = is_public

    def get(
        self,
        url: httpx.URL,
        seconds: float,
        interrupted: Callable[[], bool],
        proxy: str | None = None,
    ) -> tuple[httpx.URL, httpx.Response]:
        """Follows redirects under one deadline, and returns the final URL and response."""
        deadline = time.monotonic() + seconds
        try:
            for _ in range(1 + _MAX_REDIRECTS):
                url = url.copy_with(scheme="https") if proxy else url
                response = self._step(url, deadline, interrupted, proxy)
                if response.is_success:
                    return url, response
                if not response.has_redirect_location:
                    raise Unreachable(f"it answered HTTP {response.status_code}")
                url = web_address(response.headers["Location"], url)
        except (http.NoAnswer, http.NotSent) as error:
            late = time.monotonic() >= deadline
            raise Unreachable(f"no answer within {seconds:g} s" if late else str(error)) from None
        raise Unreachable("it redirects too many times")

    def _step(
        self, url: httpx.URL, deadline: float, interrupted: Callable[[], bool], proxy: str | None
    ) -> httpx.Response:
        addresses = http.wait_for(lambda: self._addresses(url), deadline, interrupted)
        if refused := [address for address in addresses if not self.allows(address)]:
            if _literal(url) or not all(map(is_fake, refused)):
                raise Invalid(_PRIVATE)
            if not proxy:
                raise Unreachable(_FAKE_IP)
        if proxy:
            try:
                return http.get_through(proxy, url, deadline, interrupted, MAX_PAGE_BYTES)
            except http.NotSent as error:
                raise http.NotSent(f"{error} by HTTPS through reach.proxy") from None
        fault = http.NotSent("its name has no address")
        for address in addresses:
            try:
                return http.get_at(str(address), url, deadline, interrupted, MAX_PAGE_BYTES)
            except http.NotSent as error:
                fault = error
        raise fault

    def _addresses(self, url: httpx.URL) -> Sequence[Ip]:
        if address := _literal(url):
            return [address]
        try:
            return self.resolve(url.raw_host.decode())
        except (OSError, ValueError):
            raise Unreachable("its name cannot be resolved") from None


def _literal(url: httpx.URL) -> Ip | None:
    """Returns the URL's host if it is an IP address, in old forms such as 0x7f.1 too."""
    host = url.raw_host.decode()
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError):
        return ip_address(socket.inet_aton(host))
    return None
