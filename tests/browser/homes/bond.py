"""A bond of some weeks' standing, with a few tasks done today."""

from kind.mind.bond.figure import State

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
_TASKS = {
    "zh": ("整理面包配方", "查周末的天气", "订去杭州的车票", "给照片分类"),
    "en": ("Tidy the bread recipes", "Check the forecast", "Book the train", "Sort the photos"),
}


def furnish(kin, model, language):
    kin.call("bond.import", xp=520, tasks_done=42, failures=2, sessions=19, active_ms=15_600_000)
    kin.call("session.start", id=kin.new_id(), source="startup")
    for number, title in enumerate(_TASKS[language]):
        task = kin.call("task.open", id=kin.new_id(), title=title, kind=f"kind-{number % 3}")
        kin.skip(minutes=4)
        kin.call("task.close", id=task["id"], outcome="failed" if number == 2 else "completed")
    kin.call("session.start", id=kin.new_id(), source="resume")
    kin.call("session.report", id=kin.new_id(), tokens=184_200)
    kin.skip(minutes=1)


def add_skin(kin, name):
    folder = kin.home.path / "skins" / name
    folder.mkdir(parents=True)
    for state in State:
        (folder / f"{state}.svg").write_text(PICTURE)
    return folder
