"""`kin resume`: ends the pause on contact, and any on a model."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.terminal import Localizer, report
from kind.client import Client

_RESUMED = Phrase("Kin 又可以主动找你了。", "Kin may write first again.")
_RETRIED = Phrase(
    "等着模型的任务会再试一次：{count} 个。", "Jobs waiting for a model run again: {count}."
)


def run(options: Namespace) -> None:
    with Client(options.home) as kin:
        result = kin.call("contact.resume") | kin.call("model.resume")
        loc = Localizer(kin.call("status"))
    retried = [loc(_RETRIED, count=result["retried"])] if result["retried"] else []
    report(options, result, loc(_RESUMED), *retried)
