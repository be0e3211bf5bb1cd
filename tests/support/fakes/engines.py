"""Stands in for the HTTP client under ddgs, so that the real library runs and sends nothing."""

from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlsplit


class FakeEngines:
    """DuckDuckGo answers with `results` (title, address, snippet). The other engines refuse."""

    def __init__(self, monkeypatch):
        self.results, self.queries, self.proxies = [], [], set()
        self.on_request = lambda: None
        monkeypatch.setattr("primp.Client", self._client)

    def _client(self, proxy, **_):
        self.proxies.add(proxy)
        client = mock.Mock()
        client.request = self._request
        client.get = lambda url, **options: self._request("GET", url, **options)
        return client

    def _request(self, method, url, data=None, **_):
        self.on_request()
        if urlsplit(url).hostname != "html.duckduckgo.com":
            return SimpleNamespace(status_code=429, content=b"", text="")
        self.queries.append((data["q"], data["l"]))
        item = '<div class="result__body"><h2>{}</h2><a href="{}">{}</a></div>'
        page = f"<html><body>{''.join(item.format(*each) for each in self.results)}</body></html>"
        return SimpleNamespace(status_code=200, content=page.encode(), text=page)
