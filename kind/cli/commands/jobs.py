"""`kin jobs`: lists unfinished jobs, or retries them."""

from argparse import Namespace

from config.language import Phrase
from kind.cli.parser import Parser
from kind.cli.terminal import Json, Localizer, show, table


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
        show(options, "jobs.retry", lambda done, _: [f"Retried: {done['retried']}"], id=options.id)
    else:
        show(options, "jobs.list", _render, state=options.state, limit=options.limit)


def _render(result: Json, loc: Localizer) -> list[str]:
    columns = ("id", "actor", "kind", "state", "attempts")
    rows = [
        (*map(job.get, columns), loc.time(job["due_at"]), job["error"] or "")
        for job in result["jobs"]
    ]
    return list(table([(*columns, "due", "error"), *rows])) if rows else ["No jobs."]
