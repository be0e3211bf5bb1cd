"""The `[reach]` table: what the built-in executor may search and read."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from config.mistakes import Mistake
from config.values import Command, Folders, KeyName, Proxy, Section, Url

SearchService = Literal["ddgs", "bocha", "searxng"]


class Reach(Section):
    # None until the owner has decided. A habit of the same name may override it.
    web_search: bool | None = None
    search: SearchService = "ddgs"
    searxng: Url | None = None
    bocha_key_env: KeyName = "BOCHA_API_KEY"
    proxy: Proxy | None = Field(None, repr=False)  # it may hold a password
    roots: Folders = ()
    exclude: tuple[str, ...] = ()
    window_command: Command = ()
    tool_calls: Annotated[int, Field(ge=1, le=200)] = 30
    fetch_seconds: Annotated[float, Field(gt=0, le=300)] = 30

    @property
    def search_key_name(self) -> str | None:
        return self.bocha_key_env if self.search == "bocha" else None

    @model_validator(mode="before")
    @classmethod
    def _default_to_searxng(cls, table: object) -> object:
        """Naming a SearXNG both chooses it and allows searching, unless other keys differ."""
        if isinstance(table, dict) and table.get("searxng"):
            return {"web_search": True, "search": "searxng", **table}
        return table

    @model_validator(mode="after")
    def _check_searxng_named(self) -> Self:
        if self.search == "searxng" and not self.searxng:
            raise Mistake(
                'search is "searxng", but reach.searxng has no address',
                zh='search 选了 "searxng"，还要在 reach.searxng 写上它的地址',
            )
        return self
