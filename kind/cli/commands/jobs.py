"""`kin jobs`: lists unfinished jobs, or retries them."""

from argparse import Namespace

from config.language import Phrase
from kind.cli import terms
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show, table
from kind.cli.terms import job_name, part_name

_NONE = Phrase("没有未完成的后台工作。", "No jobs.")
_RETRIED = Phrase("已重试 {retried} 项。", "Retried: {retried}")
_HEADINGS = (
    Phrase("编号", "id"),
    Phrase("环节", "actor"),
    Phrase("工作", "kind"),
    Phrase("状态", "state"),
    Phrase("试过几次", "attempts"),
    Phrase("时间", "due"),
    Phrase("原因", "error"),
)


def configure(parser: Parser) -> None:
    parser.add_action("list", "retry", help=Phrase("列出或重试（默认 list）", "default: list"))
    parser.add_argument(
        "id",
        metavar="ID",
        nargs="?",
        type=int,
        help=Phrase(
            "要重试的工作（默认是所有被搁置的工作和失败的回复）",
            "the job to retry (default: all quarantined jobs and failed replies)",
        ),
    )
    parser.add_argument(
        "--state",
        choices=("queued", "running", "parked", "quarantined"),
        help=Phrase("只列出这种状态的：排队中、进行中、等模型或已搁置", "list only these"),
    )
    parser.add_limit(100, Phrase("项工作", "jobs"))


def run(options: Namespace) -> None:
    if options.action == "retry":
        show(options, "jobs.retry", lambda done, loc: [loc(_RETRIED, **done)], id=options.id)
    else:
        show(options, "jobs.list", _render, state=options.state, limit=options.limit)


def _render(result: Json, loc: Localizer) -> list[str]:
    rows = [
        (
            job["id"],
            part_name(job["actor"], loc.language),
            job_name(job["kind"], loc.language),
            loc.term(terms.JOB_STATES, job["state"]),
            job["attempts"],
            loc.time(job["due_at"]),
            loc.worded(job, "error") or "",
        )
        for job in result["jobs"]
    ]
    return list(table([tuple(map(loc, _HEADINGS)), *rows])) if rows else [loc(_NONE)]
