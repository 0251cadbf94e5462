"""Evaluate a Spark DataFrame of predictions with ranksum.

Each partition is piped through `ranksum partial`, and the partials meet in a tree of `ranksum merge`.
The driver receives only the report.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial

import pyarrow as pa
from pyspark import TaskContext, cloudpickle
from pyspark.errors import PythonException
from pyspark.sql import functions
from pyspark.sql.types import ArrayType, MapType, StructType

__all__ = ["RanksumError", "check", "compare", "evaluate"]

# Tasks carry this module's code with them, so executors need not have it installed.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

# A partial travels in chunks, since one Spark value must fit in memory and in 2 GB.
_CHUNK_BYTES = 1 << 20
_CHUNKS = "shard int, offset long, bytes binary"
_FAILURE = re.compile(r'RanksumError: (\{"ranksum": .*\})$', re.MULTILINE)
_GATE_FAILED = 3

_HOW = ("command", "branches", "threads", "memory_limit", "temp_dir")
_SCORES = ("score", "baseline", "candidate")
_COLUMN_OPTIONS = ("label", *_SCORES, "predicted", "weight", "group", "by", "unit", "trials", "item")
_SWITCHES = ("logits", "intervals", "soft_labels", "as_labels")
_REPEATED = ("where", "require", "require_each", "cut", "fill")
# What a plan says of its files does not hold for a DataFrame.
_OF_FILES = ("files", "format", "delimiter", "header", "quote", "encoding")
# A string, which stays, or the comments and last commas that a plan may have, as in src/cli/plan-file.ts.
_NOT_JSON = r'("(?:[^"\\\n]|\\.)*")|//.*|/\*[\s\S]*?\*/|,(?=(?:\s|//.*\n)*[\]}])'
# One step of a path, as in src/columns/paths.ts.
_STEP = r"""\.([^.[]+)|\[(?P<index>\d+)\]|\["([^"]*)"\]|\['([^']*)'\]"""


class RanksumError(RuntimeError):
    """The ranksum command failed on an executor. The message is the command's own."""


def evaluate(frame, *, label="label", score=None, predicted=None, **options):
    """Return the report on `frame` as a dict, the same as `ranksum eval --json` prints.

    label, score, predicted: column names. `score` may be a list, with a column per class.
    by: a column to slice by, or a list of them. A list inside the list is a cross.
    options: any other flag of `ranksum partial`, in snake case: unit="user", require=["rocAuc.low>0.7"].

    These say how the job runs, in `compare` and `check` too:

    command: how an executor starts ranksum: a path, or a list such as ["/opt/node", "/opt/main.js"].
    branches: the number of tasks that merge the partitions' partials, before one task merges theirs.
    threads, memory_limit, temp_dir: for each task. `threads` defaults to spark.task.cpus.
    """
    if score is None and predicted is None:
        score = "score"
    return _run_with_flags(frame, label=label, score=score, predicted=predicted, **options)


def compare(frame, *, baseline, candidate, label="label", **options):
    """Return the comparison of two models' columns, as `ranksum compare --json` prints it. Options are as for `evaluate`."""
    return _run_with_flags(frame, label=label, baseline=baseline, candidate=candidate, **options)


def check(frame, plan, **how):
    """Return the verdict on a plan, as `ranksum check --json` prints it. `frame` takes the place of the plan's files.

    plan: a dict, or the path of a JSON file on the driver.
    how: `command`, `branches`, `threads`, `memory_limit` and `temp_dir`, as for `evaluate`.
    """
    if not isinstance(plan, dict):
        with open(plan, encoding="utf-8-sig") as file:
            plan = json.loads(re.sub(_NOT_JSON, lambda found: found[1] or " ", file.read()))
    plan = {key: value for key, value in plan.items() if key not in _OF_FILES}
    return _run_job(frame, _names_in_plan(plan), _Task([], plan, **how))


def _run_with_flags(frame, **options):
    how = {name: options.pop(name) for name in _HOW if name in options}
    return _run_job(frame, _names_in(options), _Task(_flags(**options), None, **how))


def _run_job(frame, names, task):
    columns = dict(_column(frame, name) for name in names)
    merged = (
        # mapInArrow cannot take a name with a dot or a backtick, so the names are put back afterwards.
        frame.select([column.alias(f"column{index}") for index, column in enumerate(columns.values())])
        .mapInArrow(partial(task.reduce, list(columns)), _CHUNKS)
        .repartition(task.branches, "shard")
        .mapInArrow(task.merge, _CHUNKS)
        .repartition(1)
        .mapInArrow(task.report, "report string")
    )
    try:
        reports = merged.collect()
    except PythonException as error:
        failure = _FAILURE.search(str(error))
        if failure is None:
            raise
        raise RanksumError(json.loads(failure[1])["ranksum"]) from error
    if not reports:
        raise RanksumError("the DataFrame has no rows")
    return json.loads(reports[0].report)


def _as_list(value):
    if value is None:
        return []
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _names_in(options):
    """The columns that some options name."""
    for option in ("join", "judgments"):
        if options.get(option):
            raise RanksumError(f"`{option}` needs all the rows on one machine: join the DataFrames in Spark instead")
    given = [item for option in _COLUMN_OPTIONS for item in _as_list(options.get(option))]
    filtered = [re.split(r"!=|[=<>]", condition)[0].strip() for condition in _as_list(options.get("where"))]
    return [name for item in given for name in _as_list(item)] + filtered


def _names_in_plan(plan):
    """A target overrides the plan, and a model its target. What is malformed is left for the command to explain."""

    def entries(options, key):
        return options[key].values() if isinstance(options.get(key), dict) else []

    names = []
    for target in (target for target in entries(plan, "targets") if isinstance(target, dict)):
        for model in entries({**plan, **target}, "models"):
            own = model if isinstance(model, dict) else {"score": model}
            # A target's `baseline` is the name of a model, not of a column.
            options = {"label": "label", **plan, **target, **own, "baseline": None}
            names += _names_in(options if "predicted" in options else {"score": "score", **options})
    if not names:
        raise RanksumError('a plan needs "targets", each with its "models"')
    return names


def _column(frame, name):
    """Return a name and the column to send under it. Of a path such as `preds.click`, only the end leaves the JVM."""

    def whole(name):
        return frame["`" + name.replace("`", "``") + "`"]

    # As in the command, the column with the whole name wins, and then that with the longest start of it.
    folded = {column.lower() for column in frame.columns}
    ends = [end for end in range(len(name), 0, -1) if re.fullmatch(f"(?:{_STEP})*", name[end:])]
    root = next((name[:end] for end in ends if name[:end].lower() in folded), name)
    column, kind = _plain(frame, whole(root))
    for step in re.finditer(_STEP, name[len(root) :]):
        key = step[step.lastindex]
        if isinstance(kind, ArrayType) and step["index"]:
            column = functions.get(column, int(key))
        elif isinstance(kind, MapType) or (isinstance(kind, StructType) and key in kind.names):
            column = column[key]
        else:
            # The command says where the path goes astray.
            return root, _plain(frame, whole(root))[0]
        column, kind = _plain(frame, column)
    return name, column


def _plain(frame, column):
    """The column, with an ML vector as an array, and its type."""
    if frame.select(column).dtypes[0][1] == "vector":
        from pyspark.ml.functions import vector_to_array

        column = vector_to_array(column)
    return column, frame.select(column).schema[0].dataType


def _text(value):
    if isinstance(value, (list, tuple)):
        return ",".join(re.sub(r"[\\,]", r"\\\g<0>", _text(item)) for item in value)
    return json.dumps(value) if isinstance(value, (bool, float)) else str(value)


def _flags(**options):
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name in _SWITCHES:
            flags += [flag] if value else []
            continue
        if isinstance(value, dict):
            values = [f"{key}={_text(item)}" for key, item in value.items()]
        elif name == "by":
            values = [_as_list(cross) for cross in _as_list(value)]
        elif name in _REPEATED:
            values = _as_list(value)
        else:
            values = [] if value is None or value == [] else [_as_list(value) if name in _SCORES else value]
        # In one argument with its flag, a value cannot be taken for another flag.
        flags += [f"{flag}={_text(each)}" for each in values]
    return flags


def _failure(message):
    # Only a traceback's text reaches the driver. As JSON, the message can be found in it again.
    return RanksumError(json.dumps({"ranksum": message}))


def _chunks_of(path):
    shard = TaskContext.get().partitionId()
    with open(path, "rb") as file:
        for index, chunk in enumerate(iter(partial(file.read, _CHUNK_BYTES), b"")):
            columns = [pa.array([shard], pa.int32()), pa.array([index * _CHUNK_BYTES]), pa.array([chunk])]
            yield pa.record_batch(columns, names=["shard", "offset", "bytes"])


def _files_of(batches, folder):
    """Put the chunks, which come in any order, back together. Return the partials' paths."""
    paths = set()
    for shard, offset, chunk in (row for batch in batches for row in zip(*batch.to_pydict().values())):
        path = os.path.join(folder, f"{shard}.part")
        with open(path, "r+b" if path in paths else "wb") as file:
            file.seek(offset)
            file.write(chunk)
        paths.add(path)
    return sorted(paths)


class _Task:
    """The three steps that run on executors. An attempt keeps its files in a folder of its own, so a retry is safe."""

    def __init__(self, flags, plan, command="ranksum", branches=16, threads=None, memory_limit=None, temp_dir=None):
        self.flags, self.plan, self.command, self.branches = flags, plan, _as_list(command), branches
        self.threads, self.memory_limit, self.temp_dir = threads, memory_limit, temp_dir

    def reduce(self, names, batches):
        batches = (pa.record_batch(batch.columns, names=names) for batch in batches)
        first = next(batches, None)
        if first is None:
            return

        def feed(stdin):
            with pa.ipc.new_stream(stdin, first.schema) as writer:
                for batch in itertools.chain([first], batches):
                    writer.write_batch(batch)

        with self._folder() as folder:
            arguments = ["partial", "-", "--format=arrow", "--output=-", *self.flags]
            if self.plan is not None:
                arguments += ["--plan", os.path.join(folder, "plan.json")]
                with open(arguments[-1], "w", encoding="utf-8") as file:
                    json.dump(self.plan, file)
            yield from _chunks_of(self._run(arguments, folder, feed))

    def merge(self, batches):
        with self._folder() as folder:
            paths = _files_of(batches, folder)
            if paths:
                merged = paths[0] if len(paths) == 1 else self._run(["merge", "--output=-", *paths], folder)
                yield from _chunks_of(merged)

    def report(self, batches):
        with self._folder() as folder:
            paths = _files_of(batches, folder)
            if paths:
                with open(self._run(["merge", "--json", *paths], folder), encoding="utf-8") as file:
                    yield pa.record_batch([pa.array([file.read()])], names=["report"])

    def _folder(self):
        return tempfile.TemporaryDirectory(prefix="ranksum-spark-", dir=self.temp_dir)

    def _run(self, arguments, folder, feed=lambda stdin: None):
        """Run the command, and return the path of its output. Output goes to files, so no pipe can fill and stall."""
        context = TaskContext.get()
        resources = _flags(threads=self.threads or context.cpus(), memory_limit=self.memory_limit, temp_dir=folder)
        path = os.path.join(folder, "output")
        with open(path, "wb") as output, tempfile.TemporaryFile(dir=folder) as errors:
            try:
                child = subprocess.Popen(
                    [*self.command, *arguments, *resources], stdin=subprocess.PIPE, stdout=output, stderr=errors
                )
            except OSError as error:
                raise _failure(f"an executor cannot start ranksum ({error}): install it there, or pass `command`")
            try:
                # A command that refuses its input stops reading, and says why.
                with suppress(BrokenPipeError), child.stdin:
                    feed(child.stdin)
                child.wait()
            finally:
                child.terminate()
                child.wait()
            if child.returncode not in (0, _GATE_FAILED):
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip()
                place = f"ranksum {arguments[0]}, partition {context.partitionId()}, exit status {child.returncode}"
                raise _failure(f"{said} [{place}]".strip())
        return path
