"""The platform, as a webhook or as Telegram. It delivers whatever it is sent, even twice."""

from datetime import timedelta

import httpx

from kind import http


class Channel:
    def __init__(self, random, run):
        self._random, self._run = random, run
        self._receipts = {}  # by bubble: the platform's id for it, and from when it will give that

    def request(self, method, url, body, deadline_s):
        if self._run.faults.lasts("platform outage"):
            raise http.NotSent("cannot connect")
        if method == "GET":
            return self._reconcile(url.rpartition("/")[2])
        return self._send(
            body.get("id") or self._run.checks.leaving(body["text"]), body, deadline_s
        )

    def _send(self, bubble_id, body, deadline_s):
        run, faults = self._run, self._run.faults
        run.process.may_crash("crash before a send")
        if faults.strikes("platform answers 429"):
            return _refusal(429)
        if faults.strikes("platform refuses"):
            run.records.refused.add(bubble_id)
            return _refusal(400)
        if faults.strikes("request lost"):
            run.meanwhile(deadline_s)
            raise http.NoAnswer("no answer in time")
        run.checks.delivered(bubble_id, body["text"], run.clock.now())
        late = faults.span(timedelta(hours=2)) if faults.strikes("receipt late") else timedelta()
        self._receipts[bubble_id] = len(self._receipts) + 1, run.true_time() + late
        run.process.may_crash("crash before a receipt")
        lost = faults.strikes("receipt lost")
        run.meanwhile(deadline_s if late or lost else 1)
        if lost and self._random.random() < 0.5:
            return httpx.Response(502, text="Bad Gateway")
        if late or lost:
            raise http.NoAnswer("no answer in time")
        return _receipt(self._receipts[bubble_id][0])

    def _reconcile(self, bubble_id):
        run = self._run
        run.records.counts["reconciles"] += 1
        run.meanwhile(1)
        if not run.setting.reconciles:
            return _refusal(405)
        if bubble_id not in self._receipts:
            return _refusal(404)
        platform_id, known_at = self._receipts[bubble_id]
        return _receipt(platform_id) if known_at <= run.true_time() else httpx.Response(202)


# Each in a shape that both the webhook and Telegram read.
def _receipt(platform_id):
    named = {"message_id": platform_id}
    return httpx.Response(200, json={"ok": True, "result": named, **named})


def _refusal(status):
    return httpx.Response(status, json={"ok": False, "error_code": status})
