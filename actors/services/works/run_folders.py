"""Manages a run's working folder, and the partial result saved beside it in case of a crash."""

import shutil
from pathlib import Path

from pydantic import ValidationError

from kind import disk
from kind.executors.contract import Result
from kind.home import Home


def workdir(run_id: str, home: Home) -> Path:
    return home.runs / run_id


def create(run_id: str, home: Home) -> Path:
    home.runs.mkdir(mode=0o700, exist_ok=True)
    workdir(run_id, home).mkdir(mode=0o700)
    return workdir(run_id, home)


def save_result(run_id: str, result: Result, home: Home) -> None:
    disk.write_atomic(_result_path(run_id, home), result.model_dump_json().encode())


def load_result(run_id: str, home: Home) -> Result:
    try:
        return Result.model_validate_json(_result_path(run_id, home).read_bytes())
    except (OSError, ValidationError):
        return Result()


def delete_result(run_id: str, home: Home) -> None:
    _result_path(run_id, home).unlink(missing_ok=True)


def remove(run_id: str, home: Home) -> None:
    shutil.rmtree(workdir(run_id, home), ignore_errors=True)
    delete_result(run_id, home)


def _result_path(run_id: str, home: Home) -> Path:
    return home.runs / f"{run_id}.json"
