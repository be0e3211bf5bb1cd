"""Words the daemon's faults and its last backup, for `kin status` and `kin doctor`."""

from collections.abc import Iterator

from config.language import Phrase
from kind.cli.terminal import Json, Localizer
from kind.cli.terms import part_name
from kind.client import Client

_BAD_SETTINGS = Phrase(
    "{cause}（仍在用上一份没有问题的设置）", "{cause} (the last good settings stand)"
)
_NO_WEB = Phrase("面板打不开：{cause}", "web: {cause}")
_DAMAGED = Phrase("有些记录已损坏，被跳过了：{rows}", "damaged rows were left out: {rows}")
_DOWN = Phrase("“{part}”停止了工作", "the {part} is down")
_QUARANTINED = Phrase(
    "“{part}”有 {count} 项工作一再失败，已搁置；见 `kin jobs`",
    "the {part} has quarantined jobs ({count}); see `kin jobs`",
)
_MODEL_PAUSED = Phrase(
    "“{role}”用的模型已暂停：{cause}；`kin resume` 会重试",
    "the {role} model is paused: {cause}; `kin resume` tries it again",
)
_FAULT = Phrase("“{role}”用的模型：{cause}。{remedy}", "the {role} model: {cause}. {remedy}")
_PAUSED = Phrase(
    "已暂停，再发一句话或运行 `kin resume` 就会重试。",
    " It is paused until you write, or run `kin resume`.",
)
_NEXT_TRY = Phrase(
    "下次尝试：{at}；`kin resume` 会立刻重试。", " Next try: {at}, or now with `kin resume`."
)
_LAST_BACKUP = Phrase("上次备份于 {at}", "last made {at}")
_NO_BACKUP = Phrase(
    "还没有备份；`kin backup` 可以马上做一份", "none yet; `kin backup` makes one now"
)


def faults(status: Json, loc: Localizer) -> Iterator[str]:
    yield from loc.worded(status, "store_faults")
    if cause := loc.worded(status, "settings_error"):
        yield loc(_BAD_SETTINGS, cause=cause)
    if cause := loc.worded(status, "web_error"):
        yield loc(_NO_WEB, cause=cause)
    if status["damaged"]:
        yield loc(_DAMAGED, rows=", ".join(status["damaged"]))
    limited = _limited(status)
    failing = {role: model for role, model in status["models"].items() if role not in limited}
    yield from _model_faults(failing, loc)
    for name, actor in status["actors"].items():
        part = part_name(name, loc.language)
        if not actor["alive"]:
            yield loc(_DOWN, part=part)
        if actor["quarantined"]:
            yield loc(_QUARANTINED, part=part, count=actor["quarantined"])


def limitations(status: Json, loc: Localizer) -> Iterator[str]:
    """What the models lack, although they answer."""
    return _model_faults(_limited(status), loc)


def backups(kin: Client, status: Json) -> list[Json] | None:
    """The home's backups, newest first. A daemon from before an upgrade cannot list them."""
    return kin.call("backup.list")["backups"] if "backup_error" in status else None


def last_backup(listed: list[Json], loc: Localizer) -> str:
    return loc(_LAST_BACKUP, at=loc.time(listed[0]["at"])) if listed else loc(_NO_BACKUP)


def _limited(status: Json) -> Json:
    return {
        role: model
        for role, model in status["models"].items()
        if model and not model["paused"] and model.get("fault") and not model["fault"]["failing"]
    }


def _model_faults(models: Json, loc: Localizer) -> Iterator[str]:
    for code, model in models.items():
        role = part_name(code, loc.language)
        fault = model and model.get("fault")  # a daemon from before an upgrade gives none
        if fault:
            if model["paused"]:
                outlook = loc(_PAUSED)
            elif fault["next_try_at"]:
                outlook = loc(_NEXT_TRY, at=loc.time(fault["next_try_at"]))
            else:
                outlook = ""
            yield loc(_FAULT, role=role, cause=fault["cause"], remedy=fault["remedy"]) + outlook
        elif model and model["paused"]:
            yield loc(_MODEL_PAUSED, role=role, cause=model["paused"])
