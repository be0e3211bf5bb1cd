"""Which addresses a run may open. Nothing here touches the network."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

import httpx

from kind.errors import Invalid

Ip = IPv4Address | IPv6Address

MAX_URL_CHARS = 1_500

_UNICAST = IPv6Network("2000::/3")  # the mapped, local and multicast forms all lie outside it
_NAT64 = IPv6Network("64:ff9b::/96")  # how a network with only IPv6 reaches IPv4
_SPECIAL = (
    IPv4Network("192.0.0.0/24"),
    IPv4Network("168.63.129.16/32"),  # Azure's host services, on an address that looks public
    IPv6Network("2001::/23"),  # Teredo and 6to4 carry an IPv4 address of any kind
    IPv6Network("2002::/16"),
)
# What a proxy in fake-IP mode gives for every name: the usual range, then sing-box's and mihomo's
# for IPv6.
_FAKE = (
    IPv4Network("198.18.0.0/15"),
    IPv6Network("fc00::/18"),
    IPv6Network("fdfe:dcba:9876::/64"),
)
_URL = re.compile(r"https?://[^\s<>\"`，。；：！？、（）【】《》「」“”‘’…]+", re.IGNORECASE)


def is_public(address: Ip) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _UNICAST:
            return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def is_fake(address: Ip) -> bool:
    return any(address in network for network in _FAKE)


def web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Validates a URL, and returns the normal form in which it is compared and opened."""
    try:
        url = (base.join(text) if base else httpx.URL(text)).copy_with(fragment=None)
        valid = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65_536
    except (httpx.InvalidURL, ValueError):
        valid = False
    if not valid or url.userinfo or len(str(url)) > MAX_URL_CHARS:
        raise Invalid("that is not a plain http or https address")
    return url.copy_with(raw_path=url.raw_path)


def is_written_in(address: str, text: str) -> bool:
    """Whether the text contains this whole URL. Punctuation or Chinese may follow it."""
    rests = (each.removeprefix(address) for each in _URL.findall(text) if each.startswith(address))
    return any(re.match(r"[.,;:!?)\]']*($|[^\x00-\x7f])", rest) for rest in rests)
