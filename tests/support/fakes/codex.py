"""Stands in for `codex exec --json`, with the events that Codex CLI 0.177.3 prints."""

import json
import os
import sys
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


def say(kind, **fields):
    sys.stdout.write(json.dumps({"type": kind, **fields}) + "\n")
    sys.stdout.flush()


def show(number, item):
    if item["type"] == "message":
        shown = {"type": "agent_message", "text": item["content"][0]["text"]}
    else:  # the status of a web call is left out, as Codex leaves it out
        action = item["action"]
        query = action.get("query") or action.get("url")
        shown = {"type": "web_search", "call_id": item["id"], "query": query, "action": action}
        say("item.started", item={"id": f"item_{number}", **shown})
    say("item.completed", item={"id": f"item_{number}", **shown})


def main():
    config = tomllib.loads(Path(os.environ["CODEX_HOME"], "config.toml").read_text())
    provider = config["model_providers"][config["model_provider"]]
    given = {"argv": sys.argv[1:], "environ": dict(os.environ), "config": config}
    Path("given.json").write_text(json.dumps(given))
    tools = [{"type": "web_search"}] if config["web_search"] == "live" else []
    prompt = sys.stdin.buffer.read().decode()
    body = {"model": config["model"], "input": prompt, "tools": tools, "stream": True}
    headers = {"Authorization": f"Bearer {os.environ[provider['env_key']]}"}
    url = urlsplit(provider["base_url"])
    say("thread.started", thread_id="01a2ad9a-ef43-71a3-9ed9-fa112cf32fbd")
    say("item.completed", item={"id": "item_0", "type": "error", "message": "Model metadata…"})
    say("turn.started")
    for _ in range(1 + provider["stream_max_retries"]):
        connection = HTTPConnection(url.netloc)
        connection.request("POST", f"{url.path}/responses", json.dumps(body), headers)
        events = (json.loads(each[5:]) for each in connection.getresponse() if each[:5] == b"data:")
        for number, event in enumerate(events):
            if event["type"] == "response.output_item.done":
                show(number, event["item"])
            elif event["type"] == "response.completed":
                say("turn.completed", usage={"input_tokens": 700, "output_tokens": 50})
                return 0
    say("turn.failed", error={"message": "stream disconnected before completion"})
    return 1


if __name__ == "__main__":
    sys.exit(main())
