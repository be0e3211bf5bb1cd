"""A web site and a SearXNG in one, on loopback, with a fetcher that can reach nothing else."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from kind.executors.builtin.fetching import Fetcher
from tests.support.fakes.server import Response, Server

LOOPBACK = ip_address("127.0.0.1")


class FakeSite(Server):
    def __init__(self):
        super().__init__()
        self.port = urlsplit(self.url).port
        self.pages = {}
        self.results = []
        self.fetcher = Fetcher(lambda host: [LOOPBACK], lambda address: address == LOOPBACK)

    @property
    def settings(self):
        return f'[reach]\nsearxng = "{self.url}"\n'

    @property
    def paths(self):
        return [urlsplit(request.path).path for request in self.requests]

    def address(self, path, host="bread.test"):
        return f"http://{host}:{self.port}{path}"

    def publish(self, path, text, listed=True):
        filler = "<p>A home oven loses its steam quickly, which bakers have long known.</p>" * 5
        html = f"<html><body><nav>MENU</nav><article><p>{text}</p>{filler}</article></body></html>"
        self.pages[path] = Response(body=html.encode(), headers={"Content-Type": "text/html"})
        if listed:
            self.results.append({"url": self.address(path), "title": path, "content": "a lead"})
        return self.address(path)

    def secure(self, context):
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)

    def handle(self, request):
        path = urlsplit(request.path).path
        if path == "/search" and path not in self.pages:
            return Response(body={"results": self.results, "unresponsive_engines": []})
        return self.pages.get(path, Response(404))
