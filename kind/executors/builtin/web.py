"""The search and fetch tools. The model may open only URLs it was given, never its own."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

import httpx
from pydantic import BaseModel, Field, JsonValue, NonNegativeInt

from kind.errors import Invalid
from kind.executors.builtin import documents
from kind.executors.builtin.addresses import web_address
from kind.executors.builtin.fetching import Fetcher
from kind.executors.builtin.notebook import Notebook
from kind.executors.builtin.search import Searcher
from kind.executors.contract import Run
from kind.judge.toolbox import ToolSpec
from kind.records import Line

_SNIPPET_CHARS = 400
_FORMATS = {"text/html": "html", "application/xhtml+xml": "html", "application/pdf": "pdf"}
_LINK = re.compile(r"\]\(<?((?:[^\s()<>]|\([^\s()]{0,200}\)){1,1500})>?\)")


class Search(BaseModel):
    query: str = Field(min_length=1, max_length=200)


class Fetch(BaseModel):
    url: Line
    offset: NonNegativeInt = Field(0, description="Characters to skip, to read on.")


class Web:
    """`consented` is asked before every request, since the owner may say stop during a run."""

    def __init__(
        self,
        run: Run,
        notebook: Notebook,
        searcher: Searcher,
        fetcher: Fetcher,
        given: Iterable[str],
        consented: Callable[[], bool],
    ) -> None:
        self._run, self._notebook, self._consented = run, notebook, consented
        self._searcher, self._fetcher = searcher, fetcher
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
            self._check_consent()
            hits = self._searcher.search(arguments.query)
        self._allow(hit.url for hit in hits if hit.url)
        return [
            {
                "url": hit.url,
                "title": (hit.title or "")[:_SNIPPET_CHARS],
                "snippet": (hit.snippet or "")[:_SNIPPET_CHARS],
            }
            for hit in hits
        ]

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
        self._check_consent()
        reach = self._searcher.reach
        final, response = self._fetcher.get(url, reach.fetch_seconds, self._halted, reach.proxy)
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

    def _check_consent(self) -> None:
        if not self._consented():
            raise Invalid("the owner has turned searching off: answer with what you have")

    def _halted(self) -> bool:
        return self._run.halt() is not None
