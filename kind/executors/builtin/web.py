"""The search and fetch tools. The model may open only URLs it was given, never its own."""

import re
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlencode

import httpx
from pydantic import BaseModel, Field, JsonValue, NonNegativeInt, ValidationError

from config.reach import Reach
from kind import http
from kind.errors import Invalid
from kind.executors.builtin import documents
from kind.executors.builtin.addresses import web_address
from kind.executors.builtin.fetching import Fetcher, Unreachable
from kind.executors.builtin.notebook import Notebook
from kind.executors.contract import Run
from kind.judge.toolbox import ToolSpec
from kind.records import Line

_RESULTS = 8
_SNIPPET_CHARS = 400
_FORMATS = {"text/html": "html", "application/xhtml+xml": "html", "application/pdf": "pdf"}
_LINK = re.compile(r"\]\(<?((?:[^\s()<>]|\([^\s()]{0,200}\)){1,1500})>?\)")
# To SearXNG, a word that starts with one of these picks an engine or redirects to another site.
_COMMAND = re.compile(r"(?<!\S)[!:<]+")


class Search(BaseModel):
    query: str = Field(min_length=1, max_length=200)


class Fetch(BaseModel):
    url: Line
    offset: NonNegativeInt = Field(0, description="Characters to skip, to read on.")


class _Hit(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Hits(BaseModel):
    results: list[_Hit]
    unresponsive_engines: list[JsonValue] = []


class Web:
    def __init__(
        self, run: Run, notebook: Notebook, reach: Reach, fetcher: Fetcher, given: Iterable[str]
    ) -> None:
        self._run, self._notebook, self._reach, self._fetcher = run, notebook, reach, fetcher
        self._allowed: set[httpx.URL] = set()
        self._pages: dict[httpx.URL, str] = {}
        self._allow(given)

    @property
    def offers(self) -> list[ToolSpec]:
        description = "Reads a page. Copy its address from a result, a page's link or `addresses`."
        return [
            ToolSpec("search", "Searches the web.", Search, self._search),
            ToolSpec("fetch", description, Fetch, self._fetch),
        ]

    def _search(self, arguments: Search) -> JsonValue:
        with self._notebook.recording_failure(f"search “{arguments.query}”"):
            hits = self._hits(_COMMAND.sub("", arguments.query))
        self._allow(hit.url for hit in hits if hit.url)
        return [
            {
                "url": hit.url,
                "title": (hit.title or "")[:_SNIPPET_CHARS],
                "snippet": (hit.content or "")[:_SNIPPET_CHARS],
            }
            for hit in hits
        ]

    def _hits(self, query: str) -> list[_Hit]:
        url = f"{self._reach.searxng}/search?{urlencode({'q': query, 'format': 'json'})}"
        try:
            response = http.request(
                "GET", url, deadline_s=self._reach.fetch_seconds, interrupted=self._halted
            )
            if response.status_code == HTTPStatus.FORBIDDEN:
                raise Unreachable("SearXNG refuses JSON: add json to its search.formats")
            if not response.is_success:
                raise Unreachable(f"SearXNG answered HTTP {response.status_code}")
            found = _Hits.model_validate_json(response.content)
        except (http.NoAnswer, http.NotSent) as error:
            raise Unreachable(f"SearXNG: {error}") from None
        except ValidationError:
            raise Unreachable("reach.searxng did not answer with search results") from None
        if found.unresponsive_engines and not found.results:
            raise Unreachable("SearXNG found nothing, and could not reach some of its engines")
        return found.results[:_RESULTS]

    def _fetch(self, arguments: Fetch) -> JsonValue:
        url = web_address(arguments.url)
        if url not in self._allowed:
            raise Invalid("only an address from a search result, a page or the owner is opened")
        if url not in self._pages:
            with self._notebook.recording_failure(str(url)):
                self._pages[url] = self._read(url)
        self._run.opened(arguments.url)
        return documents.part(self._pages[url], arguments.offset)

    def _read(self, url: httpx.URL) -> str:
        final, response = self._fetcher.get(url, self._reach.fetch_seconds, self._halted)
        media = response.headers.get("Content-Type", "text/html").split(";")[0].strip().lower()
        form = _FORMATS.get(media, "text")
        text = documents.text_of(response.content, form, self._run, str(final))
        self._allow(_LINK.findall(text), final)
        for each in dict.fromkeys((url, final)):
            self._run.opened(str(each))
        return text

    def _allow(self, addresses: Iterable[str], base: httpx.URL | None = None) -> None:
        for address in addresses:
            with suppress(Invalid):
                self._allowed.add(web_address(address, base))

    def _halted(self) -> bool:
        return self._run.halt() is not None
