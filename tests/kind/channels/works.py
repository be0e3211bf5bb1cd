"""A work to hand over, for the tests of channels."""

from datetime import timedelta

NAME, DATA = "食谱 v1.bin", b"\x00\xff\r\n--flour\r\n"


def register(kin, folder, name=NAME, data=DATA):
    (folder / name).write_bytes(data)
    return kin.call("work.register", id="w", path=str(folder / name), title="食谱")


def send(kin, work):
    kin.call("work.send", id="send", work_id=work["id"])
    kin.live(timedelta(minutes=5), minutes=20)
    return kin.call("work.read", work_id=work["id"])
