"""Lives one life: Kin as the rig, on default settings, with a real model behind it.

The rig has one thread, so requests come one at a time. An answer takes no time on either of Kin's
clocks, so a slow model meets the same life as a quick one.
"""

import json
import time
from contextlib import ExitStack, closing
from datetime import timedelta
from html import escape
from pathlib import Path
from unittest.mock import patch

from actors.registry import ACTORS
from kind import http
from kind.executors.builtin.fetching import Fetcher
from tests.eval.life import ZONE
from tests.eval.transcript import Message, Request, Transcript
from tests.support.fakes.server import Response
from tests.support.fakes.site import FakeSite
from tests.support.harness import Rig

_BURST_GAP = timedelta(seconds=12)
_LIVELY = timedelta(minutes=10)  # after the owner writes, ticks come each minute, and else each 5
_MOST_JOBS = 300  # at one instant, so that a loop cannot run up a bill
_ATTACHED = "📎 "


def play(life, model_settings, environ, home):
    """Returns the transcript of a life, lived in the new folder `home`."""
    settings = f'language = "{life.language}"\n{model_settings}'
    with ExitStack() as stack:
        if life.pages:
            site = stack.enter_context(closing(_site(life.pages)))
            # Kin's own fetcher opens no local address. The site's opens no other.
            stack.enter_context(patch.object(Fetcher, "get", site.fetcher.get))
            settings += site.settings
        kin = stack.enter_context(closing(Rig(home, settings, str(life.says[0].at), environ)))
        player = Player(kin)
        stack.enter_context(patch.object(http, "request", player.request))
        stack.enter_context(patch.object(time, "monotonic", player.monotonic))
        return player.live(life)


class Player:
    """Plays the owner, and writes down what the owner and the model are sent."""

    def __init__(self, kin):
        self._kin, self._transcript = kin, Transcript()
        self._request, self._monotonic = http.request, time.monotonic
        self._waited_s = 0
        self._actor = None  # whose job is running
        self._typing = None  # the second message of a burst, until it is sent
        self._wrote_at = self._now()
        self._by_id = {}

    def live(self, life):
        long_ago = self._now() - timedelta(days=30)
        for number, text in enumerate(life.imported):
            at = long_ago + timedelta(hours=number)
            self._kin.hear(text, at=at.isoformat(), historical=True)
        for saying in life.says:
            self._wait_until(saying.at)
            self._send(saying.text)
            self._typing = saying.then
            self._settle()
            if self._typing:  # no reply was begun
                self._finish_typing()
                self._settle()
        self._wait_until(life.until)
        failed = [job for job in self._kin.call("jobs.list")["jobs"] if job["error"]]
        self._transcript.job_errors = [f"{job['kind']}: {job['error']}" for job in failed]
        return self._transcript

    def request(self, method, url, **options):
        """Stands in for `http.request`, and passes everything on."""
        if not url.endswith("/chat/completions"):
            return self._request(method, url, **options)
        text = json.dumps(options["json"], ensure_ascii=False)
        self._transcript.requests.append(Request(self._now(), self._actor, text))
        began = self._monotonic()
        try:
            return self._request(method, url, **options)
        finally:
            self._waited_s += self._monotonic() - began
            if self._typing and self._actor == "responder":
                self._finish_typing()

    def monotonic(self):
        """Leaves out waits for the model, which would use up the time for tools and for a run."""
        return self._monotonic() - self._waited_s

    def _now(self):
        return self._kin.clock.now().astimezone(ZONE)

    def _send(self, text):
        self._kin.call("chat.send", id=self._kin.new_id(), text=text)
        self._transcript.messages.append(Message(self._now(), "owner", [text]))
        self._wrote_at = self._now()

    def _finish_typing(self):
        text, self._typing = self._typing, None
        self._kin.clock.advance(_BURST_GAP.total_seconds())
        self._send(text)

    def _wait_until(self, end):
        while (now := self._now()) < end:
            minutes = 1 if now - self._wrote_at < _LIVELY else 5 - now.minute % 5
            tick_at = min(now.replace(second=0) + timedelta(minutes=minutes), end)
            self._kin.tick(seconds=(tick_at - now).total_seconds())
            self._settle()

    def _settle(self):
        calls = len(self._transcript.requests)
        for _ in range(_MOST_JOBS):
            if not any(self._step(spec.name) for spec in ACTORS):
                break
        else:
            raise RuntimeError(f"the actors never came to rest at {self._now():%a %H:%M}")
        self._read_inbox()
        if len(self._transcript.requests) > calls:
            self._transcript.budgets[self._now().date()] = self._kin.call("status")["budget"]

    def _step(self, actor):
        self._actor = actor
        return self._kin.step(actor)

    def _read_inbox(self):
        bubbles = self._kin.call("chat.inbox")["bubbles"]
        for bubble in bubbles:
            key, text = bubble["message_id"], bubble["text"]
            if key not in self._by_id:
                self._by_id[key] = Message(self._now(), bubble["kind"], [])
                self._transcript.messages.append(self._by_id[key])
            if path := self._attachment(text):
                self._by_id[key].files[path.name] = path.read_text("utf-8", errors="replace")
                text = _ATTACHED + path.name
            self._by_id[key].bubbles.append(text)
        if bubbles:
            self._kin.call("chat.shown", ids=[each["id"] for each in bubbles])

    def _attachment(self, text):
        """The file that a bubble names. A model can write such a bubble too, with any path."""
        if not text.startswith(f"{_ATTACHED}{self._kin.home.works}/") or "/../" in text:
            return None
        path = Path(text.removeprefix(_ATTACHED))
        return path if path.is_file() else None


def _site(pages):
    """A search gives only titles, so an answer has to come from opening a page."""
    site = FakeSite()
    for number, page in enumerate(pages, 1):
        path, title = f"/{number}", escape(page.title)
        body = "".join(f"<p>{escape(line)}</p>" for line in page.text.splitlines())
        html = f"<html><body><article><h1>{title}</h1>{body}</article></body></html>"
        headers = {"Content-Type": "text/html; charset=utf-8"}
        site.pages[path] = Response(body=html.encode(), headers=headers)
        url = site.address(path, "pages.test")
        site.results.append({"url": url, "title": page.title, "content": page.title})
    return site
