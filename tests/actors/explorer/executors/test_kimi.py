import json

import pytest

from actors.services.executors import agents
from kind.executors.contract import RunFailed
from tests.support.fakes.agents import ANSWER, DEAD_PAGE, PAGE, Watched, printing, script

ALLOWED = "allow_kimi = true\nallow_unconfined = true\n"
PACKAGE = "node_modules/@moonshot-ai/kimi-code/kimi"


def fetch(url, outcome):
    function = {"name": "FetchURL", "arguments": json.dumps({"url": url})}
    call = {"type": "function", "id": url, "function": function}
    return printing(
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": url, "content": outcome},
    )


TRANSCRIPT = "\n".join(
    [
        'cp "$KIMI_CODE_HOME/kin.md" .; echo "$@" > argv; echo "a notice"',
        fetch(PAGE, "The returned content is the main text extracted from the page. …"),
        fetch(DEAD_PAGE, "Failed to fetch URL. Status: 404."),
        printing({"role": "assistant", "content": json.dumps(ANSWER)}),
    ]
)


@pytest.fixture
def start(rig, tmp_path):
    def start(body=TRANSCRIPT, settings=ALLOWED, place=PACKAGE):
        (tmp_path / "config.toml").touch()
        paths = f'kimi = "{script(tmp_path / place, body)}"\nkimi_home = "{tmp_path}"\n'
        kin = rig(f"[agents]\n{paths}{settings}", environ={"PATH": str(tmp_path)})
        return kin, agents.kimi(kin.world)

    return start


def test_kimi_explores_with_the_web_alone_and_only_fetched_pages_count(start):
    kin, kimi = start()
    watched = Watched(kin.home, question="面包 ${cwd} 是什么")
    assert [each.text for each in kimi.run(watched.run).findings] == ["酵母怕热"]
    assert watched.opened == [PAGE]
    brief = (watched.workdir / "kin.md").read_text(encoding="utf-8")
    assert "\ntools: WebSearch, FetchURL\n" in brief
    assert "${" not in brief
    assert json.loads(brief.splitlines()[-1]) == {"question": "面包 ${cwd} 是什么"}
    assert "面包" not in (watched.workdir / "argv").read_text(encoding="utf-8")


def test_kimi_creates_with_files_alone(start):
    kin, kimi = start()
    watched = Watched(kin.home, "create")
    kimi.run(watched.run)
    brief = (watched.workdir / "kin.md").read_text(encoding="utf-8")
    assert "\ntools: Read, Write, Edit\n" in brief
    assert "杭州" in brief


@pytest.mark.parametrize(
    ("options", "lack"),
    [
        ({"settings": "allow_unconfined = true"}, "agents.allow_kimi"),
        ({"settings": "allow_kimi = true"}, "agents.allow_unconfined"),
        ({"body": "touch ran # from kimi_cli.__main__ import main"}, "kimi-cli is refused"),
        ({"place": "shims/kimi"}, "kimi-cli is refused"),
    ],
)
def test_kimi_is_never_started_unless_it_is_allowed_and_the_right_program(start, options, lack):
    kin, kimi = start(**options)
    watched = Watched(kin.home)
    assert lack in kimi.missing("explore", "knowledge")
    with pytest.raises(RunFailed, match=lack):
        kimi.run(watched.run)
    assert list(watched.workdir.iterdir()) == []


@pytest.mark.parametrize(
    ("body", "cause"), [("echo hello", "said nothing"), ("exit 3", "status 3")]
)
def test_a_run_with_no_answer_fails_whatever_its_status(start, body, cause):
    kin, kimi = start(body)
    with pytest.raises(RunFailed, match=cause):
        kimi.run(Watched(kin.home).run)
