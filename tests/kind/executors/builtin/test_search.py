import threading
from contextlib import closing

import pytest
from pydantic import ValidationError

from config.reach import Reach
from kind.errors import Interrupted
from kind.executors.builtin import search
from kind.executors.builtin.fetching import Unreachable
from kind.executors.builtin.search import Searcher
from tests.support.fakes.engines import FakeEngines
from tests.support.fakes.server import DROP, Response
from tests.support.fakes.site import FakeSite

PAGE = "https://bread.test/rye"


@pytest.fixture(autouse=True)
def engines(monkeypatch):
    return FakeEngines(monkeypatch)


@pytest.fixture
def site(monkeypatch):
    with closing(FakeSite()) as site:
        monkeypatch.setattr(search, "BOCHA_URL", f"{site.url}/bocha")
        yield site


def found(query="rye", halted=False, **reach):
    searcher = Searcher(Reach(**reach), {"BOCHA_API_KEY": "made-up"}, lambda: halted)
    return [(hit.title, hit.url, hit.snippet) for hit in searcher.search(query)]


@pytest.mark.parametrize(
    ("table", "allowed", "service"),
    [
        ({}, None, "ddgs"),
        ({"web_search": True}, True, "ddgs"),
        ({"search": "bocha"}, None, "bocha"),
        ({"searxng": "http://search.test"}, True, "searxng"),
        ({"searxng": "http://search.test", "web_search": False}, False, "searxng"),
        ({"searxng": "http://search.test", "search": "ddgs"}, True, "ddgs"),
    ],
)
def test_only_a_yes_or_a_searxng_allows_searching(table, allowed, service):
    reach = Reach(**table)
    assert (reach.web_search, reach.search) == (allowed, service)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"search": "searxng"}, "has no address"),
        ({"proxy": "127.0.0.1:7890"}, "write a proxy"),
        ({"proxy": "socks://127.0.0.1:7890"}, "write a proxy"),
        ({"proxy": "http://me:secret"}, "write a proxy"),
        ({"proxy": "http://127.0.0.1：7890"}, "write a proxy"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(table, cause):
    with pytest.raises(ValidationError) as refusal:
        Reach(**table)
    [error] = refusal.value.errors()
    assert cause in error["msg"] and "secret" not in error["msg"]


def test_ddgs_searches_in_the_language_of_the_query(engines):
    engines.results = [("Rye", PAGE, "It keeps.")]
    assert found("!w rye") == found("黑麦") == [("Rye", PAGE, "It keeps.")]
    assert engines.queries == [("w rye", "us-en"), ("黑麦", "cn-zh")]


def test_ddgs_gives_eight_results_at_most(engines):
    engines.results = [("Rye", f"{PAGE}/{n}", "It keeps.") for n in range(20)]
    assert len(found()) == 8


def test_silence_from_ddgs_is_not_taken_for_an_empty_web():
    with pytest.raises(Unreachable, match="ddgs: its engines found nothing, refused"):
        found()


def test_ddgs_uses_the_proxy_and_no_fault_shows_its_password(engines):
    proxy = "http://me:secret@proxy.test:7890"

    def fail():
        raise OSError(f"cannot reach {proxy}")

    engines.on_request = fail
    with pytest.raises(Unreachable, match=r"reach\.proxy") as fault:
        found(proxy=proxy)
    assert engines.proxies == {proxy}
    assert "secret" not in str(fault.value)


def test_a_hung_engine_meets_the_deadline_or_a_halt(engines):
    released, before = threading.Event(), set(threading.enumerate())
    engines.on_request = released.wait
    try:
        with pytest.raises(Unreachable, match="no answer in time"):
            found(fetch_seconds=0.01)
        with pytest.raises(Interrupted):
            found(halted=True)
    finally:  # the abandoned searches must end while the network is still faked
        released.set()
        for thread in set(threading.enumerate()) - before:
            if thread.name == "look-up":
                thread.join()


def test_bocha_is_sent_the_key_and_the_query(site):
    pages = [{"id": None, "name": "黑麦", "url": PAGE, "snippet": "耐放"}, {"name": "no address"}]
    site.pages["/bocha"] = Response(body={"code": 200, "data": {"webPages": {"value": pages}}})
    assert found("黑麦", search="bocha") == [("黑麦", PAGE, "耐放")]
    [request] = site.requests
    assert (request.method, request.body) == ("POST", {"query": "黑麦", "count": 8})
    assert request.headers["authorization"] == "Bearer made-up"


@pytest.mark.parametrize("pages", [None, {"value": None}, {"value": []}])
def test_bocha_may_find_nothing(site, pages):
    site.pages["/bocha"] = Response(body={"code": 200, "data": {"webPages": pages}})
    assert found(search="bocha") == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Response(401), "the key in BOCHA_API_KEY was refused"),
        (Response(403), "the balance is empty"),
        (Response(429), "it answered HTTP 429"),
        (Response(body={"code": 500, "data": None}), "it did not answer with search results"),
        (DROP, "the connection failed"),
    ],
)
def test_a_fault_at_bocha_is_named(site, answer, cause):
    site.pages["/bocha"] = answer
    with pytest.raises(Unreachable, match=f"Bocha: {cause}"):
        found(search="bocha")


@pytest.mark.parametrize("environ", [{}, {"BOCHA_API_KEY": "made-up"}, {"MINE": "密钥"}])
def test_bocha_needs_a_key_in_the_variable_that_is_named(environ):
    reach = Reach(search="bocha", bocha_key_env="MINE")
    assert Searcher(reach, environ).missing() == "searching with Bocha needs its API key in MINE"
    assert Searcher(reach, {"MINE": "made-up"}).missing() is None


def test_a_search_goes_through_the_proxy_unless_it_is_local_and_carries_no_other_key(site):
    with closing(FakeSite()) as proxy:
        assert found(searxng="http://search.test", proxy=proxy.url) == []
        assert found(searxng=site.url, proxy=proxy.url) == []
    assert [each.path for each in proxy.requests] == ["http://search.test/search?q=rye&format=json"]
    assert site.paths == ["/search"]
    assert "authorization" not in site.requests[0].headers
