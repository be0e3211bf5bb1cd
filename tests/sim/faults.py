"""What goes wrong, and how often."""

from datetime import timedelta


class Crash(BaseException):
    """The process is killed. It is no `Exception`, so that no handler of Kin's outlives it."""


# The chance of each fault, at each moment when it could strike.
CHANCES = {
    "crash before a commit": 0.0004,
    "crash after a commit": 0.0004,
    "crash before an acknowledgement": 0.015,
    "crash at the model": 0.003,
    "crash before a send": 0.01,
    "crash before a receipt": 0.02,
    "clock jumps forward": 0.006,
    "clock jumps back": 0.006,
    "clock runs far ahead": 0.004,
    "timezone changes": 0.004,
    "model outage": 0.003,
    "model answers 401": 0.002,
    "model answers 429": 0.01,
    "model answers 500": 0.01,
    "model times out": 0.01,
    "model filters": 0.003,
    "model breaks its JSON": 0.03,
    "model talks nonsense": 0.08,
    "platform outage": 0.01,
    "platform answers 429": 0.02,
    "platform refuses": 0.01,
    "request lost": 0.03,
    "receipt lost": 0.05,
    "receipt late": 0.05,
}


class Faults:
    def __init__(self, random, rate, true_time, counts):
        self._random, self._rate, self._counts = random, rate, counts
        self._true_time = true_time
        self._outages = {}

    def strikes(self, fault):
        struck = self._random.random() < CHANCES[fault] * self._rate
        self._counts[fault] += struck
        return struck

    def lasts(self, outage):
        """Whether an outage is on. One that begins goes on for minutes or hours."""
        now = self._true_time()
        if now >= self._outages.get(outage, now) and self.strikes(outage):
            self._outages[outage] = now + self.span(timedelta(hours=8))
        return now < self._outages.get(outage, now)

    def span(self, longest):
        """From a second to `longest`, with each order of magnitude as likely as the next."""
        return timedelta(seconds=round(longest.total_seconds() ** self._random.random() ** 0.5))

    def stop(self):
        self._rate = 0
        self._outages.clear()
