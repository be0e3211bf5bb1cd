import gzip
import ssl
import subprocess
import threading
from contextlib import closing
from dataclasses import replace
from ipaddress import ip_address

import pytest

from kind import http
from kind.errors import Interrupted, Invalid
from kind.executors.builtin.addresses import is_public, web_address
from kind.executors.builtin.fetching import MAX_PAGE_BYTES, Unreachable
from tests.support.fakes.proxy import FakeProxy
from tests.support.fakes.server import TRICKLE, Response
from tests.support.fakes.site import LOOPBACK, FakeSite

# Refused by the site's fetcher. Were it let through, it would lead to the same site.
MAPPED = ip_address("::ffff:127.0.0.1")
FAKE = ip_address("198.18.0.7")


@pytest.fixture
def site():
    with closing(FakeSite()) as site:
        site.publish("/page", "steam")
        yield site


def get(site, path="/page", host="bread.test", seconds=30, halted=False, proxy=None, **fetcher):
    url = web_address(site.address(path, host))
    return replace(site.fetcher, **fetcher).get(url, seconds, lambda: halted, proxy)


def test_it_connects_to_the_address_that_it_checked_under_the_pages_own_name(site):
    answers = [[LOOPBACK]]  # a second look-up would fail
    _, response = get(site, resolve=lambda host: answers.pop())
    assert "steam" in response.text
    assert site.requests[0].headers["host"] == f"bread.test:{site.port}"


@pytest.mark.parametrize("host", ["bread.test", "127.0.0.1", "[::ffff:127.0.0.1]"])
def test_the_real_policy_refuses_loopback_by_name_or_number(site, host):
    with pytest.raises(Invalid, match="private or local"):
        get(site, host=host, allows=is_public)
    assert site.requests == []


def test_one_refused_address_among_several_refuses_the_name(site):
    with pytest.raises(Invalid, match="private or local"):
        get(site, resolve=lambda host: [LOOPBACK, MAPPED])
    assert site.requests == []


def test_a_redirect_is_checked_like_the_first_address(site):
    site.pages["/out"] = Response(302, headers={"Location": site.address("/page", "inner.test")})
    with pytest.raises(Invalid, match="private or local"):
        get(site, "/out", resolve=lambda host: [MAPPED if host == "inner.test" else LOOPBACK])
    assert site.paths == ["/out"]


def test_a_relative_redirect_is_followed(site):
    site.pages["/old"] = Response(301, headers={"Location": "page"})
    assert get(site, "/old")[0] == site.address("/page")


def test_a_proxy_in_the_environment_is_not_used(site, monkeypatch):
    with closing(FakeSite()) as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        get(site)
    assert (site.paths, proxy.paths) == (["/page"], [])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Response(302, headers={"Location": "/page"}), "too many"),
        (Response(503), "HTTP 503"),
        (Response(body=b"x" * (MAX_PAGE_BYTES + 1)), "larger than 5 MiB"),
        (
            Response(200, gzip.compress(bytes(2 * MAX_PAGE_BYTES)), {"Content-Encoding": "gzip"}),
            "larger",
        ),
        (Response(200, b"x", {"Content-Encoding": "gzip, gzip"}), "packed"),
    ],
)
def test_an_answer_out_of_bounds_is_given_up(site, answer, cause):
    site.pages["/page"] = answer
    with pytest.raises(Unreachable, match=cause):
        get(site)


def test_a_page_that_never_ends_meets_the_deadline_or_a_halt(site):
    site.pages["/page"] = TRICKLE
    with pytest.raises(Unreachable, match="no answer within"):
        get(site, seconds=0.3)
    with pytest.raises(Interrupted):
        get(site, halted=True)


def test_a_hung_resolver_meets_the_deadline(site):
    released = threading.Event()
    with pytest.raises(Unreachable, match="no answer within"):
        get(site, seconds=0.1, resolve=lambda host: released.wait())
    released.set()


@pytest.fixture
def secured(site, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    making = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=bread.test -addext"
    names = ["subjectAltName=DNS:bread.test", "-keyout", key, "-out", certificate]
    subprocess.run([*making.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site.secure(context)
    monkeypatch.setattr(http, "_tls", lambda: ssl.create_default_context(cafile=certificate))


def test_the_certificate_must_be_that_of_the_name(site, secured):
    url = web_address(site.address("/page")).copy_with(scheme="https")
    assert "steam" in site.fetcher.get(url, 30, lambda: False)[1].text
    with pytest.raises(Unreachable, match="cannot connect"):
        site.fetcher.get(url.copy_with(host="other.test"), 30, lambda: False)


@pytest.fixture
def proxy(site):
    with closing(FakeProxy(site)) as proxy:
        yield proxy


@pytest.mark.parametrize("answer", [[FAKE], [FAKE, ip_address("fc00::7")]])
def test_a_made_up_address_with_no_proxy_names_the_setting(site, monkeypatch, answer):
    monkeypatch.delattr(http, "get_at")  # so that a broken guard connects nowhere
    with pytest.raises(Unreachable, match=r"fake-IP.*reach\.proxy"):
        get(site, resolve=lambda host: answer)


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks5h"])
@pytest.mark.parametrize("address", [FAKE, LOOPBACK])
def test_a_proxy_is_given_the_name_and_spoken_through_by_https(site, secured, scheme, address):
    with closing(FakeProxy(site, scheme)) as proxy:
        url, response = get(site, proxy=proxy.url, resolve=lambda host: [address])
    assert (url.scheme, "steam" in response.text) == ("https", True)
    assert proxy.asked == [f"bread.test:{site.port}"]


def test_a_host_that_the_proxy_reaches_under_anothers_name_is_sent_nothing(site, secured, proxy):
    with pytest.raises(Unreachable, match=r"by HTTPS through reach\.proxy"):
        get(site, host="other.test", proxy=proxy.url, resolve=lambda host: [FAKE])
    assert (proxy.asked, site.requests) == ([f"other.test:{site.port}"], [])


@pytest.mark.parametrize(
    ("host", "answer"),
    [
        ("bread.test", [LOOPBACK]),
        ("bread.test", [FAKE, LOOPBACK]),
        ("127.0.0.1", [FAKE]),
        ("0x7f.1", [FAKE]),
        ("2130706433", [FAKE]),
        (str(FAKE), [FAKE]),
    ],
)
def test_a_proxy_opens_no_private_address(site, proxy, host, answer):
    with pytest.raises(Invalid, match="private or local"):
        get(site, host=host, proxy=proxy.url, allows=is_public, resolve=lambda host: answer)
    assert proxy.asked == []


def test_a_redirect_through_a_proxy_is_checked_too(site, secured, proxy):
    site.pages["/out"] = Response(302, headers={"Location": site.address("/page", "inner.test")})
    answers = {"bread.test": [FAKE], "inner.test": [MAPPED]}
    with pytest.raises(Invalid, match="private or local"):
        get(site, "/out", proxy=proxy.url, resolve=answers.get)
    assert site.paths == ["/out"]


def test_a_proxy_that_does_not_speak_socks_is_a_fault_like_any_other(site):
    proxy = FakeProxy(site, "socks5", greeting=b"HTTP/1.1 400 Bad Request\r\n\r\n")
    with closing(proxy), pytest.raises(Unreachable, match="cannot connect"):
        get(site, proxy=proxy.url)
