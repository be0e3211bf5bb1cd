"""`kin doctor`: prints each check, and fails if any does."""

from argparse import Namespace

from config.language import Phrase
from kind.channels import platform_labels
from kind.cli import terms
from kind.cli.checks.run import run_checks
from kind.cli.language import home_language, pick
from kind.cli.parser import Parser
from kind.cli.terminal import report, table, term
from kind.client import KinError
from kind.home import Home

_NAMES = {**terms.CHECKS, **platform_labels("zh")}


def configure(parser: Parser) -> None:
    parser.epilog = Phrase(
        "Kin 在不在运行都能检查，也不会改动任何东西。"
        "每个模型会收到和 `kin model` 相同的四个小请求，不含你的任何数据，"
        "走这个终端的代理。有模型答不上来，检查就不通过。",
        "It works with or without a daemon, and changes nothing. Each model gets the four small "
        "requests of `kin model`, which hold none of your data, through this shell's proxy. It "
        "fails if a model cannot answer.",
    )


def run(options: Namespace) -> None:
    checks = list(run_checks(Home(options.home)))
    failed = dict.fromkeys(check.name for check in checks if check.verdict == "fail")
    result = {
        "ok": not failed,
        "checks": [each._asdict() | {"detail": each.detail.en} for each in checks],
    }
    language = home_language(options.home)
    rows = [
        (
            term(terms.VERDICTS, verdict, language),
            term(_NAMES, name, language),
            pick(detail, language),
        )
        for name, verdict, detail in checks
    ]
    report(options, result, *table(rows))
    if failed:
        names = "、".join(term(_NAMES, name, "zh") for name in failed)
        raise KinError(f"failed checks: {', '.join(failed)}", zh=f"这些检查没有通过：{names}")
