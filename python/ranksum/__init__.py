"""Evaluate a model's predictions with the ranksum command.

`data` is a path or a list of paths, a Spark DataFrame, or anything that gives an Arrow stream: a pandas or polars
frame, a DuckDB relation, a pyarrow table, dataset or reader, or a Delta table.

Options are the command's flags in snake case, such as `unit="user"` or `require=["rocAuc.low>0.7"]`. Besides those:

command: how to start ranksum, as a path or a list of arguments. By default it is found on the PATH, or in
    ./node_modules/.bin.
output: a file in which to store the partial too, for `ranksum merge`.
branches: on Spark, the number of tasks that merge the partitions' partials before one task merges theirs.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._command import Command, Job, RanksumError, StrPath, to_json
from ._result import GateError, Result

__all__ = ["GateError", "RanksumError", "Result", "check", "compare", "evaluate", "explain"]


def evaluate(data: object, **options: Any) -> Result:
    """Report on one model, as `ranksum eval --json` does: `evaluate(frame, label="clicked", score="p")`."""
    return _run("eval", data, options)


def compare(data: object, **options: Any) -> Result:
    """Compare two models or two sets of rows, as `ranksum compare --json` does."""
    return _run("compare", data, options)


def check(data: object, plan: Mapping[str, Any] | StrPath, **options: Any) -> Result:
    """Run a plan, which is a dict or a JSON file. `data` takes the place of the plan's files, unless it is None."""
    if not isinstance(plan, Mapping):
        return _run("check", data, options, Path(plan).read_text(encoding="utf-8-sig"), os.fspath(plan))
    # The dict goes to a temporary file, and a plan's paths start at its own folder. As options, they start here.
    paths = {key: plan[key] for key in ("join", "judgments", "tempDir") if key in plan}
    return _run("check", plan.get("files") if data is None else data, {**paths, **options}, to_json(plan))


def explain(data: object, **options: Any) -> Result:
    """Find the segments where a metric went wrong, as `ranksum explain --json` does: `search=["device", "app"]`."""
    return _run("explain", data, options)


def _run(
    name: str, data: Any, options: dict[str, Any], plan: str | None = None, plan_path: str | None = None
) -> Result:
    command = Command(options.pop("command", None))
    output, branches = options.pop("output", None), options.pop("branches", 16)
    if name == "explain" and output is not None:
        raise RanksumError("explain has no partial to store: leave out `output`")
    job = Job(command, name, options, plan, plan_path)
    paths = [] if data is None else list(data) if isinstance(data, (list, tuple)) else [data]

    # pyarrow and pyspark are slow to import, so only a job that needs them does.
    if all(isinstance(path, (str, os.PathLike)) for path in paths):
        printed, failures = job.run(["--", *map(os.fspath, paths)], output)
    elif hasattr(data, "mapInArrow"):
        from ._spark import run_on_spark

        printed, failures = run_on_spark(job, data, output, branches)
    else:
        from ._streams import run_on_stream

        printed, failures = run_on_stream(job, data, output)
    return Result(json.loads(printed), command, failures)
