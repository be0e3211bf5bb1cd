"""What a host does to the bond."""

EN = 'language = "en"\n'


def start(kin, source="startup"):
    return kin.call("session.start", id=kin.new_id(), source=source)


def report(kin, state=None, **fields):
    return kin.call("session.report", id=kin.new_id(), state=state, **fields)


def open_task(kin, title="整理相册", **fields):
    return kin.call("task.open", id=kin.new_id(), title=title, **fields)


def do_task(kin, outcome="completed", **fields):
    return kin.call("task.close", id=open_task(kin, **fields)["id"], outcome=outcome)


def xp(kin):
    return kin.call("bond")["xp"]


def stats(kin):
    return kin.call("bond")["stats"]


def titles(kin):
    return kin.call("bond")["titles"]


def memory(kin):
    return kin.call("bond")["memory"]
