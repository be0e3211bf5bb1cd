"""What a day asks of a model: Kin's real prompts, on a simulated clock, with scripted answers.

Kin is run as the rig, since only its requests count. The answers have a likely size, but no
model wrote them, so reasoning tokens are not measured. Nor are tool calls or explorations.
"""

import json
import re
import tempfile
from bisect import bisect
from collections import Counter, defaultdict
from contextlib import closing
from datetime import datetime, time, timedelta
from itertools import count
from os.path import commonprefix
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from config.models import DEEPSEEK_MODEL, ModelRole
from config.settings import Appraisal
from tests.bench import data
from tests.bench.measuring import report
from tests.support.fakes.model import FakeModel
from tests.support.harness import Rig

TOKENIZER = "deepseek-ai/DeepSeek-V4-Flash"
# Of deepseek-flash at peak hours, for a million tokens. Other hours cost half.
USD = {"cached": 0.006, "uncached": 0.30, "output": 1.20}
REASONING = 1000  # tokens a call, supposed
HISTORY = 2000
SITTINGS = [time(hour) for hour in (8, 9, 12, 13, 15, 17, 18, 20, 21, 22)]
TURNS = 10
_STEP = timedelta(minutes=10)
_APART = timedelta(seconds=90)
MOST_CALLS, MOST_USD, MOST_IDLE_TOKENS, MOST_REVIEWS = 135, 0.10, 25_000, 6


def cost_rows(options):
    try:
        file = options.tokenizer or hf_hub_download(TOKENIZER, "tokenizer.json")
    except OSError:
        yield report(
            "What a model costs", f"not run: {TOKENIZER} is out of reach; give --tokenizer"
        )
        return
    tokenizer = Tokenizer.from_file(str(file))
    for language, turns in data.chat_turns(options.data).items():
        with (
            tempfile.TemporaryDirectory(prefix="kin-") as folder,
            closing(Provider(tokenizer)) as model,
            closing(_home(Path(folder), model, language)) as kin,
        ):
            history = list(data.history(turns, HISTORY))
            for start in range(0, HISTORY, 500):
                kin.call("message.add_many", messages=history[start : start + 500])
            talk = zip(turns[::2], turns[1::2], strict=False)
            _day(kin, model, talk, SITTINGS)  # fills the window, the facts and the cache
            _day(kin, model, talk, SITTINGS)
            yield from _rows(f"100 messages, {language}", model.used, _busy_target)
            _day(kin, model, talk, [])
            yield from _rows(f"Idle day, {language}", model.used, _idle_target)
            kin.call("task.open", id="idle", title="Sort the photos")
            _day(kin, model, talk, [])
            reviews = model.used["review"]["calls"]
            work, target = f"A task that lies still for a day, {language}", f"≤ {MOST_REVIEWS}"
            yield report(work, f"{reviews} reviews", target, 0 < reviews <= MOST_REVIEWS)


def _home(folder, model, language):
    """Each role has an address of its own, by which its requests are told apart."""
    roles = "".join(
        f'[model.roles.{role}]\nbase_url = "{model.url}/{role}"\nname = "{DEEPSEEK_MODEL}"\n'
        for role in ModelRole
    )
    budget = "[appraisal]\ndaily_tokens = 100_000_000"  # so that nothing is held back
    settings = f'language = "{language}"\ntimezone = "UTC"\n{roles}{budget}'
    return Rig(folder / "home", settings, at="2026-03-01T23:59:00+00:00")


def _day(kin, model, talk, sittings):
    """Lives up to the day's last minute."""
    model.used.clear()
    midnight = kin.clock.now().replace(hour=0, minute=0) + timedelta(days=1)

    def wait_until(at):
        kin.live(_STEP, seconds=(at - kin.clock.now()).total_seconds())

    for hour in sittings:
        wait_until(datetime.combine(midnight, hour, midnight.tzinfo))
        for _ in range(TURNS):
            said, model.next_reply = next(talk)
            kin.chat(said)
            kin.live(_APART / 2, seconds=_APART.total_seconds())
            kin.call("chat.shown", ids=[each["id"] for each in kin.call("chat.inbox")["bubbles"]])
    wait_until(midnight + timedelta(days=1, minutes=-1))
    assert not [job for job in kin.call("jobs.list")["jobs"] if job["error"]]


def _busy_target(used):
    budget = Appraisal().daily_tokens
    holds = used["calls"] <= MOST_CALLS and _usd(used) <= MOST_USD and _tokens(used) <= budget
    return f"≤ {MOST_CALLS} calls, ≤ ${MOST_USD:.2f}, ≤ {budget:,} tokens", holds


def _idle_target(used):
    return f"≤ {MOST_IDLE_TOKENS:,} tokens", _tokens(used) <= MOST_IDLE_TOKENS


def _tokens(used):
    return used["cached"] + used["uncached"] + used["output"]


def _rows(day, used, target):
    for role, each in sorted(used.items()):
        yield report(f"{day}: {role}", _figure(each))
    total = sum(used.values(), Counter())
    yield report(f"{day}: all", _figure(total), *target(total))
    price = _usd(total + Counter(output=total["calls"] * REASONING))
    yield report(f"{day}: all, if each call reasons for {REASONING:,} tokens", f"${price:.3f}")


def _figure(used):
    prompt = used["cached"] + used["uncached"]
    return (
        f"{used['calls']} calls, {prompt:,} in ({used['cached'] / max(prompt, 1):.0%} cached), "
        f"{used['output']:,} out, ${_usd(used):.3f}"
    )


def _usd(used):
    return sum(used[kind] * price for kind, price in USD.items()) / 1e6


class PrefixCache:
    """As DeepSeek describes its own: a hit is a whole stored prefix, and what is stored is each
    request, and each beginning that two have shared. Nothing expires here, and the prefixes that
    DeepSeek also stores at fixed intervals are left out."""

    def __init__(self):
        self._seen, self._stored = [], {""}

    def hit(self, prompt):
        found = max(filter(prompt.startswith, self._stored), key=len)
        place = bisect(self._seen, prompt)
        neighbours = self._seen[max(place - 1, 0) : place + 1]
        shared = (commonprefix([prompt, each]) for each in neighbours)  # noqa: RUF071 (no paths)
        self._stored |= {prompt, *shared}
        self._seen.insert(place, prompt)
        return found


class Provider(FakeModel):
    """Counts each request, and answers with the talk's own words so that the mind fills up."""

    def __init__(self, tokenizer):
        super().__init__()
        self.used, self.next_reply = defaultdict(Counter), ""
        self._tokenizer, self._cache = tokenizer, PrefixCache()
        self._replies, self._grave = count(1), set()
        self.defaults |= {
            "reply": self._reply,
            "review": {"verdict": "keep", "version": 1, "reason": "Nothing has been delivered"},
            "draft": lambda asked: {"action": "send", "bubbles": [asked["intent"]["content"]]},
            "appraise": self._appraise,
            "consolidate": _consolidate,
            "summarise": lambda asked: _gist(asked, 120) | {"name": _gist(asked, 10)["summary"]},
            "compact": lambda asked: _gist(asked, 250),
            "compress": lambda asked: {"text": asked["text"][:60]},
            "plan": {"plans": []},
        }

    def handle(self, request):
        response = super().handle(request)
        system, *turns = (each["content"] for each in request.body["messages"])
        tools = json.dumps(request.body.get("tools", ""), ensure_ascii=False)
        prompt = "\n".join([system, tools, *turns])
        answer = response.body["choices"][0]["message"]["content"]
        whole, cached, output = map(self._count, (prompt, self._cache.hit(prompt), answer))
        role = request.path.split("/")[1]
        self.used[role].update(calls=1, cached=cached, uncached=whole - cached, output=output)
        response.body["usage"] = {
            "prompt_tokens": whole,
            "prompt_cache_hit_tokens": cached,
            "completion_tokens": output,
        }
        self.requests.clear()
        self.briefings.clear()
        return response

    def _count(self, text):
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _reply(self, asked):
        """Each message moves two scores, and every twentieth needs thought."""
        text, number = asked["answer"][0]["text"], next(self._replies)
        felt = {
            "reason": _part(text, 15),
            "scores": dict.fromkeys(("mood", "care"), 60 + number % 15),
        }
        if number % 20 == 5:  # within a sitting, where it costs an appraisal more
            felt["needs_thought"] = True
            self._grave.add(text)
        return {"impression": felt, "bubbles": [self.next_reply]}

    def _appraise(self, asked):
        """An understanding and two more scores, and a concern for what needed thought."""
        answer = {"decision": {"action": "wait", "reason": "Nothing calls for a message now"}}
        answer["look_again_minutes"] = 120  # as in the prompt's examples
        said = [each for each in asked["new"] if each["from"] == "owner"]
        if not said:
            return answer
        text, cited = said[-1]["text"], {"evidence_ids": [said[-1]["id"]]}
        sure, why = {"basis": "explicit", "confidence": 0.9}, {"reason": _part(text, 15)}
        answer["understanding"] = {"meaning": _part(text, 40)} | sure | cited
        answer["scores"] = [
            {"dimension": name, "value": 78} | why | cited for name in ("security", "closeness")
        ]
        for text in self._grave.intersection(each["text"] for each in said):
            about = {"key": _part(text, 20), "topic": _part(text, 6), "content": _part(text, 40)}
            opened = {"action": "create", "kind": "care", "intensity": 60}
            answer["concerns"] = [opened | about | sure | why | cited]
        return answer


def _consolidate(asked):
    """A fact from every fourth message of the owner's, and one new event."""
    said = [each for each in asked["new"] if each["from"] == "owner"]
    facts = [
        {"evidence_ids": [each["id"]]}
        | dict.fromkeys(("quote", "text"), _part(each["text"], 25))
        | {"importance": 2, "subject": "other", "cues": _cues(each["text"])}
        for each in said[::4]
    ]
    events = [
        {"evidence_ids": [each["id"] for each in said], "id": "e", "name": _part(first["text"], 8)}
        | _gist({"messages": said}, 120)
        for first in said[:1]
    ]
    return {"facts": facts, "events": events}


def _cues(text):
    return [word[:12] for word in re.findall(r"[a-zA-Z]{3,}|\w\w", text)[:12]]


def _gist(asked, size):
    return {"summary": _part(" ".join(each.get("text", "") for each in asked["messages"]), size)}


def _part(text, size):
    """About as much as `size` Chinese characters say."""
    return text[: size * (3 if text[:20].isascii() else 1)].strip()
