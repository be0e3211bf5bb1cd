"""The search services. Each turns a query into hits, or raises `Unreachable` with the cause."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from pydantic import AliasChoices, AliasPath, BaseModel, Field, JsonValue, ValidationError

from config.models import secret
from config.reach import Reach, SearchService
from kind import http
from kind.executors.builtin.fetching import Unreachable
from kind.mind.text.words import HAN

BOCHA_URL = "https://api.bochaai.com/v1/web-search"

_RESULTS = 8
# To SearXNG and DuckDuckGo, a word that starts with one of these picks an engine or redirects to
# another site.
_COMMAND = re.compile(r"(?<!\S)[!:<\\]+")

M = TypeVar("M", bound=BaseModel)


class Hit(BaseModel):
    """One result, under any service's names for its fields."""

    url: str | None = Field(None, validation_alias=AliasChoices("url", "href"))
    title: str | None = Field(None, validation_alias=AliasChoices("title", "name"))
    snippet: str | None = Field(None, validation_alias=AliasChoices("content", "body", "snippet"))


@dataclass(frozen=True)
class Searcher:
    """Searches with the service that the settings name. The caller checks for consent."""

    reach: Reach
    environ: Mapping[str, str]
    interrupted: Callable[[], bool] = lambda: False

    @property
    def service(self) -> "Service":
        return SERVICES[self.reach.search]

    @property
    def _key(self) -> str:
        name = self.reach.search_key_name
        key = secret(name, self.environ) if name else None
        return key.get_secret_value() if key else ""

    def missing(self) -> str | None:
        name, key = self.reach.search_key_name, self._key
        if name and not (key and key.isascii() and key.isprintable()):
            return f"searching with {self.service.name} needs its API key in {name}"
        return None

    def search(self, query: str) -> list[Hit]:
        try:
            hits = self.service.search(_COMMAND.sub("", query), self)
        except (Unreachable, http.NoAnswer, http.NotSent) as error:
            raise Unreachable(f"{self.service.name}: {error}") from None
        return [hit for hit in hits if hit.url][:_RESULTS]

    def request(
        self, url: str, schema: type[M], causes: Mapping[int, str], body: object = None
    ) -> M:
        """Calls a service's JSON API. `causes` explains the statuses that the owner can mend."""
        response = http.request(
            "POST" if body else "GET",
            url,
            deadline_s=self.reach.fetch_seconds,
            json=body,
            headers={"Authorization": f"Bearer {self._key}"} if self._key else None,
            interrupted=self.interrupted,
            proxy=self.reach.proxy,
        )
        if not response.is_success:
            status = response.status_code
            raise Unreachable(causes.get(status, f"it answered HTTP {status}"))
        try:
            return schema.model_validate_json(response.content)
        except ValidationError:
            raise Unreachable("it did not answer with search results") from None


def _ddgs(query: str, searcher: Searcher) -> list[Hit]:
    # Imported late, since most daemons never search and it loads two native libraries.
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    reach = searcher.reach
    region = "cn-zh" if re.search(f"[{HAN}]", query) else "us-en"

    def ask() -> list[Hit]:
        try:
            found = DDGS(proxy=reach.proxy).text(query, region=region, max_results=_RESULTS)
        except DDGSException:
            # It raises the same for no results as for a block, in words that may hold the proxy's
            # password.
            raise Unreachable(
                "its engines found nothing, refused or could not be reached. Where they are "
                'blocked, the owner can set reach.proxy, or reach.search = "bocha"'
            ) from None
        return [Hit.model_validate(each) for each in found]

    return http.wait_for(ask, time.monotonic() + reach.fetch_seconds, searcher.interrupted)


class _BochaPages(BaseModel):
    hits: list[Hit] | None = Field(None, validation_alias=AliasPath("webPages", "value"))


class _BochaAnswer(BaseModel):
    data: _BochaPages


def _bocha(query: str, searcher: Searcher) -> list[Hit]:
    key_name = searcher.reach.bocha_key_env
    causes = {401: f"the key in {key_name} was refused", 403: "the balance is empty"}
    body = {"query": query, "count": _RESULTS}
    return searcher.request(BOCHA_URL, _BochaAnswer, causes, body).data.hits or []


class _SearxngAnswer(BaseModel):
    results: list[Hit]
    unresponsive_engines: list[JsonValue] = []


def _searxng(query: str, searcher: Searcher) -> list[Hit]:
    url = f"{searcher.reach.searxng}/search?{urlencode({'q': query, 'format': 'json'})}"
    causes = {403: "it refuses JSON: add json to its search.formats"}
    found = searcher.request(url, _SearxngAnswer, causes)
    if found.unresponsive_engines and not found.results:
        raise Unreachable("it found nothing, and could not reach some of its engines")
    return found.results


class Service(NamedTuple):
    name: str
    recipient: str  # who sees the queries, as the owner is told
    search: Callable[[str, Searcher], list[Hit]]


SERVICES: dict[SearchService, Service] = {
    "ddgs": Service("ddgs", "public search engines such as DuckDuckGo and Brave", _ddgs),
    "bocha": Service("Bocha", "the search engine Bocha (博查)", _bocha),
    "searxng": Service("SearXNG", "SearXNG and the search engines behind it", _searxng),
}
