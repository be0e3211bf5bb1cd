import json
import sys
from contextlib import closing
from hashlib import sha256
from zipfile import ZipFile

import pytest

from actors.services.executors.builtin import Builtin
from kind.executors.contract import Run, RunFailed
from kind.judge.errors import ModelServerError
from kind.mind.explorations import Exploration
from kind.mind.history import Cause
from tests.support.fakes.engines import FakeEngines
from tests.support.fakes.model import call, calls
from tests.support.fakes.proxy import FakeProxy
from tests.support.fakes.server import DROP, TRICKLE, Response
from tests.support.fakes.site import FakeSite

DONE = {"findings": []}


@pytest.fixture
def site(model):
    model.defaults |= {"prepare": {"brief": "steam in ovens"}, "explore": DONE, "create": DONE}
    with closing(FakeSite()) as site:
        yield site


@pytest.fixture
def root(home):
    root = home.parent.resolve() / "docs"
    root.mkdir()
    return root


@pytest.fixture
def kin(rig, model, site, root):
    windows = json.dumps([sys.executable, "-c", "print('rye.md - Editor')"])
    reach = f'roots = "{root.parent}"\nwindow_command = {windows}\ntool_calls = 15\n'
    return rig(model.settings + site.settings + reach)


class Runner:
    def __init__(self, kin, site, workdir):
        self.kin, self.site, self.workdir = kin, site, workdir
        self.opened, self.kept, self.halt = set(), [], None
        self.remark = kin.hear("我住在梧桐巷，最近在学做面包", historical=True)

    def __call__(self, kind="explore", target="knowledge"):
        store, now, key = self.kin.store, self.kin.now(), self.kin.new_id()
        entry = Exploration(
            id=key,
            kind=kind,
            question="?",
            state="running",
            desire_id=None,
            task_id=None,
            started_at=now,
        )
        with store.write():
            store.explorations.runs.save(
                entry, Cause("start", "", now, [store.sources.get(self.remark)])
            )
        run = Run(
            key,
            kind,
            target,
            "梧桐巷的烤箱",
            "住在梧桐巷",
            self.workdir,
            lambda: self.halt,
            self.opened.add,
            self.kept.append,
        )
        return Builtin(self.kin.world, self.site.fetcher).run(run)


@pytest.fixture
def run(kin, site, tmp_path):
    (tmp_path / "run").mkdir()
    return Runner(kin, site, tmp_path / "run")


def results(model, task="explore"):
    return model.briefings[task][-1]["tool_results"]


def offered(model):
    return {tool["function"]["name"] for tool in model.requests[-1].body["tools"]}


def test_it_says_what_is_missing(rig, model, site):
    executor = Builtin(rig(model.settings).world, site.fetcher)
    assert "one yes from the owner" in executor.missing("explore", "knowledge")
    assert "reach.roots" in executor.missing("explore", "computer")
    assert executor.missing("create", "knowledge") is None


def test_it_names_who_would_see_the_queries_then_the_key_and_then_a_no(rig, model, site):
    kin = rig(model.settings + '[reach]\nsearch = "bocha"\n')
    executor = Builtin(kin.world, site.fetcher)
    assert "queries go to the search engine Bocha" in executor.missing("explore", "knowledge")
    kin.call("habits.set", name="web_search", value="on")
    assert "API key in BOCHA_API_KEY" in executor.missing("explore", "knowledge")
    kin.call("habits.set", name="web_search", value="off")
    assert "has turned searching the web off" in executor.missing("explore", "knowledge")


def test_one_yes_in_chat_is_all_that_searching_needs(rig, model, site, tmp_path, monkeypatch):
    engines, page = FakeEngines(monkeypatch), site.publish("/a", "Use a pot.")
    engines.results = [("Steam", page, "a lead")]
    run = Runner(rig(model.settings), site, tmp_path)
    with pytest.raises(RunFailed, match="one yes"):
        run()
    model.script("reply", call("change_habit", name="web_search", value="on", quote="上网查"))
    run.kin.chat("以后你可以自己上网查")
    model.script("explore", call("search", query="steam"), call("fetch", url=page))
    assert run().unknown == ()
    assert results(model)[0]["data"] == [{"url": page, "title": "Steam", "snippet": "a lead"}]
    assert (engines.queries, run.opened) == ([("steam", "us-en")], {page})


def test_a_yes_that_is_taken_back_stops_the_run_that_is_under_way(run, kin, model, site):
    page = site.publish("/a", "steam")

    def take_back(_):
        kin.call("habits.set", name="web_search", value="off")
        return calls(("fetch", {"url": page}), ("search", {"query": "pot"}))

    model.script("explore", call("search", query="steam"), take_back)
    assert ["turned searching off" in each for each in run().unknown] == [True, True]
    assert site.paths == ["/search"]


def test_pages_go_through_the_proxy_in_the_settings(rig, model, site, tmp_path):
    page = site.publish("/a", "steam")
    model.script("explore", call("search", query="steam"), call("fetch", url=page))
    with closing(FakeProxy(site)) as proxy:
        kin = rig(f'{model.settings}{site.settings}proxy = "{proxy.url}"\n')
        [unknown] = Runner(kin, site, tmp_path)().unknown
    assert "by HTTPS through reach.proxy" in unknown  # the site speaks only HTTP
    assert (proxy.asked, site.paths) == ([f"bread.test:{site.port}"], ["/search"])


def test_it_searches_reads_and_follows_a_link(run, model, site):
    first = site.publish("/a", 'Use a pot. See <a href="/b">the trial</a> for more.')
    second = site.publish("/b", "The lid stays on for twenty minutes.", listed=False)
    model.script(
        "explore",
        call("search", query="!! steam & 烤箱"),
        call("fetch", url=first),
        calls(("fetch", {"url": second}), ("note", {"text": "用锅", "sources": [first]})),
        {"findings": [{"text": "盖二十分钟", "sources": [second]}], "open_questions": ["多热？"]},
    )
    result = run()
    assert [(f.text, f.sources) for f in result.findings] == [
        ("用锅", (first,)),
        ("盖二十分钟", (second,)),
    ]
    assert (result.open_questions, result.unknown) == (("多热？",), ())
    assert run.opened == {first, second}
    assert site.requests[0].path == "/search?q=+steam+%26+%E7%83%A4%E7%AE%B1&format=json"
    assert "twenty minutes" in results(model)[2]["data"]["text"]
    assert "MENU" not in results(model)[2]["data"]["text"]


def test_whoever_reads_the_web_has_no_memory_and_no_computer(run, model):
    model.script("prepare", call("recall", query="面包"))
    model.script("explore", call("recall", query="面包"))
    run()
    assert "梧桐巷" in results(model, "prepare")[0]["data"][0]["text"]
    assert "梧桐巷" not in json.dumps(model.requests[-1].body, ensure_ascii=False)
    assert offered(model) == {"search", "fetch", "note"}


def test_an_address_of_the_models_own_is_not_opened(run, model, site):
    page = site.publish("/a", "steam")
    model.script("explore", call("search", query="steam"), call("fetch", url=f"{page}?who=me"))
    run()
    assert "only an address from" in results(model)[1]["error"]
    assert (site.paths, run.opened) == (["/search"], set())


def test_the_owners_link_is_opened_and_kins_own_is_not(run, kin, model, site):
    owners, kins = (site.publish(path, "steam", listed=False) for path in ("/a", "/b"))
    kin.hear(f"看看{owners}这篇", historical=True)
    kin.hear(kins, role="kin", historical=True)
    model.script("prepare", {"brief": "steam", "addresses": [owners, kins]})
    model.script("explore", calls(("fetch", {"url": owners}), ("fetch", {"url": kins})))
    run()
    assert (site.paths, run.opened) == (["/a"], {owners})


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (DROP, "the connection failed"),
        (Response(403), "search.formats"),
        (Response(body=b"<html>"), "did not answer with search results"),
        (Response(body={"results": [], "unresponsive_engines": [["a", "timeout"]]}), "engines"),
    ],
)
def test_an_unreachable_web_is_unknown_whatever_the_model_says(run, model, site, answer, cause):
    site.pages["/search"] = answer
    model.script("explore", call("search", query="steam"))
    [unknown] = run().unknown
    assert "steam" in unknown and cause in unknown


def test_a_dead_page_is_unknown_and_not_opened(run, model, site):
    page = site.publish("/a", "steam")
    site.pages["/a"] = Response(500)
    model.script("explore", call("search", query="steam"), call("fetch", url=page))
    assert run().unknown == (f"{page}: it answered HTTP 500",)
    assert run.opened == set()


def test_a_halted_run_keeps_its_notes(run, model):
    def hang(_):
        run.halt = "preempted"
        return TRICKLE

    model.script("explore", call("note", text="用锅"), hang)
    assert [found.text for found in run().findings] == ["用锅"]


def test_a_failing_model_fails_the_run_with_its_notes_kept(run, model):
    model.script("explore", call("note", text="用锅"), Response(500))
    with pytest.raises(ModelServerError, match="HTTP 500"):
        run()
    assert run.kept[-1].findings[0].text == "用锅"


def test_the_loop_ends_at_its_bound(run, model, site):
    model.script("explore", *[calls(*[("search", {"query": "steam"})] * 7)] * 3)
    run()
    assert len(site.requests) == 15
    assert "tools" not in model.requests[-1].body


def test_a_file_is_observed_by_version_and_forgotten_with_its_question(run, kin, model, root):
    file = root / "rye.md"
    for text in ("500 g", "500 g", "600 g"):
        file.write_text(text)
        model.script("explore", calls(*[("read_file", {"path": str(file)})] * 2))
        run(target="computer")
    seen = kin.call("observations.list", place=str(file))["observations"]
    assert [each["version"] for each in seen] == [1, 1, 2]
    assert seen[-1]["sha256"] == sha256(b"600 g").hexdigest()
    assert results(model)[0]["data"]["text"] == "600 g\n"
    assert offered(model) == {"list_folder", "read_file", "read_windows", "recall", "note"}
    kin.call("source.forget", source_id=run.remark)
    assert kin.call("observations.list")["observations"] == []


def test_secrets_kins_home_and_links_out_never_reach_the_model(run, kin, model, root, tmp_path):
    (root / "todo.txt").write_text("password = hunter22")
    (tmp_path / "diary.txt").write_text("hunter22")
    (root / "link.txt").symlink_to(tmp_path / "diary.txt")
    kin.home.memory.write_text("hunter22")
    paths = (root / "todo.txt", root / "link.txt", kin.home.memory)
    model.script("explore", calls(*(("read_file", {"path": str(path)}) for path in paths)))
    assert len(run(target="computer").unknown) == 3
    assert "hunter22" not in json.dumps(model.requests[-1].body)
    assert (run.opened, kin.call("observations.list")["observations"]) == (set(), [])


def test_windows_are_read_through_the_owners_command(run, kin, model):
    model.script("explore", call("read_windows"))
    run(target="computer")
    assert results(model)[0]["data"]["text"] == "rye.md - Editor\n"
    assert kin.call("observations.list")["observations"][0]["place"] == "windows"


def test_a_creation_writes_and_packs_inside_its_folder_only(run, model, tmp_path):
    names = ("诗/春.md", "b.txt", "../out.txt", str(tmp_path / "out.txt"), "..\\out.txt", ".")
    writes = calls(*(("write_file", {"path": name, "text": "春"}) for name in names))
    model.script("create", writes, call("pack_zip", path="诗集.zip"))
    run(kind="create")
    assert ["error" in each for each in results(model, "create")] == [False] * 2 + [True] * 4 + [
        False
    ]
    assert [each.name for each in tmp_path.rglob("*") if each.is_file()] == ["诗集.zip"]
    with ZipFile(run.workdir / "诗集.zip") as archive:
        assert archive.namelist() == ["b.txt", "诗/春.md"]
        assert archive.read("诗/春.md").decode() == "春"
    assert offered(model) == {"write_file", "pack_zip", "note"}
