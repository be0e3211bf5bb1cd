import re
from pathlib import Path

from kind.client import Client


def test_the_demo_plays_a_week_without_the_key_or_the_home(program, home):
    demo = program("demo", LANG="zh_CN.UTF-8", DEEPSEEK_API_KEY="made-up", TMPDIR=str(home.parent))
    out, err = demo.communicate()
    assert (demo.returncode, err) == (0, "")
    assert "模型的回答都是事先写好的" in out
    assert "担忧 10 → 45" in out
    assert "现在是免打扰时段（到 2026-03-05 09:00）" in out
    assert out.count("Kin: 早呀小林，昨晚的面试怎么样？") == 1
    assert "09:00 ──\nKin: 早呀小林" in out
    assert "放下了：面试" in out
    assert out.count("Kin: 须知看完了") == 1
    assert "玩心 65 → 67" in out
    assert re.findall(r"Kin: 📎 .*/(.+)", out) == ["年糕的清单.md", "给阿哲.txt"]
    assert "等「年糕的手术」结束后会问一问（2026-03-10" in out
    assert list(home.parent.iterdir()) == []


def test_the_demo_leaves_something_for_every_view(program, home):
    arguments = ("demo", "--language", "en", "--dashboard")
    demo = program(*arguments, BROWSER="true", TMPDIR=str(home.parent))
    try:
        next(line for line in demo.stdout if line.startswith("Ctrl-C"))
        [made] = home.parent.glob("kin-demo-*/home")
        with Client(made) as kin:
            _check_views(kin.call)
            kin.call("chat.send", id="mine", text="Are you real?")
            kin.call("settle")
            assert "my lines are scripted" in kin.call("chat.inbox")["bubbles"][0]["text"]
            assert kin.call("jobs.list", state="quarantined")["jobs"] == []
        assert re.findall("WARNING.*|ERROR.*", (made / "kin.log").read_text()) == []
    finally:
        demo.terminate()
    assert (demo.communicate()[1], demo.returncode) == ("", 0)
    assert list(home.parent.iterdir()) == []


def _check_views(call):
    def listed(method, key, field):
        return sorted(each[field] for each in call(method)[key])

    assert {each["name"] for each in call("status")["models"].values()} == {"demo-script"}
    assert not call("state")["pending"]
    assert len(call("profile.read")["sections"]) == 5
    assert len(call("understandings.list")["understandings"]) == 2
    assert len(call("events.list")["events"]) == 3
    people = {n["name"]: n["id"] for n in call("graph.find")["nodes"] if n["kind"] == "person"}
    assert sorted(people) == ["Mia", "Sam"]
    assert "Adopting Mochi" in str(call("graph.near", id=people["Sam"]))
    assert listed("task.list", "tasks", "state") == ["completed", "open"]
    assert listed("reminder.list", "reminders", "text") == ["Put the cat food away"]
    assert listed("plan.list", "plans", "state") == ["active"]
    assert "wears a cone for ten days" in str(call("exploration.list"))
    works = {each["name"]: Path(each["path"]).read_text() for each in call("work.list")["works"]}
    assert "Check-up on day ten" in works["mochi-checklist.md"]
    assert listed("growth.read", "traits", "state") == ["established"]
    assert listed("growth.read", "changes", "after") == [67]
    assert listed("growth.read", "reviews", "refused") == [[]] * 4
    assert call("bond")["xp"] > 10


def test_an_interrupted_demo_leaves_nothing_behind(program, home):
    demo = program("demo", "--language", "en", TMPDIR=str(home.parent))
    next(line for line in demo.stdout if line.startswith("you>"))
    demo.terminate()
    assert (demo.communicate()[1], demo.returncode) == ("", 130)
    assert list(home.parent.iterdir()) == []
