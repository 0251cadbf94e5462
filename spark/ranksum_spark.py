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

__all__ = ["RanksumError", "evaluate"]

# Tasks carry this module's code with them, so executors need not have it installed.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

# A partial travels in chunks, since one Spark value must fit in memory and in 2 GB.
_CHUNK_BYTES = 1 << 20
_CHUNKS = "shard int, offset long, bytes binary"
_FAILURE = re.compile(r'RanksumError: (\{"ranksum": .*\})$', re.MULTILINE)


class RanksumError(RuntimeError):
    """The ranksum command failed on an executor. The message is the command's own."""


def evaluate(frame, *, label="label", score=None, predicted=None, weight=None, group=None, by=(),
             command="ranksum", branches=16, threads=None, memory_limit=None, temp_dir=None, **options):
    """Return the report on `frame` as a dict, the same as `ranksum eval --json` prints.

    label, score, predicted, weight, group: column names. `score` may be a list, with a column per class.
    by: a column to slice by, or a list of them. A list inside the list is a cross.
    command: how an executor starts ranksum: a path, or a list such as ["/opt/node", "/opt/main.js"].
    branches: the number of tasks that merge the partitions' partials, before one task merges theirs.
    threads, memory_limit, temp_dir: for each task. `threads` defaults to spark.task.cpus.
    options: any other flag of `ranksum partial`, in snake case: mode="sketch", metrics=["rocAuc", "ks"].
    """
    if score is None and predicted is None:
        score = "score"
    crosses = [_as_list(cross) for cross in _as_list(by)]
    columns = dict(label=label, score=_as_list(score), predicted=predicted, weight=weight, group=group)
    names = list(dict.fromkeys(name for given in [*columns.values(), *crosses] for name in _as_list(given)))
    flags = _flags(**columns, **options) + [flag for cross in crosses for flag in _flags(by=cross)]
    task = _Task(_as_list(command), threads, memory_limit, temp_dir)

    merged = (
        # mapInArrow cannot take a name with a dot or a backtick, so the names are put back afterwards.
        frame.select([_column(frame, name).alias(f"column{index}") for index, name in enumerate(names)])
        .mapInArrow(partial(task.reduce, names, flags), _CHUNKS)
        .repartition(branches, "shard")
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


def _column(frame, name):
    column = frame["`" + name.replace("`", "``") + "`"]
    if frame.select(column).dtypes[0][1] == "vector":
        from pyspark.ml.functions import vector_to_array

        return vector_to_array(column)
    return column


def _text(value):
    if isinstance(value, (list, tuple)):
        return ",".join(re.sub(r"[\\,]", r"\\\g<0>", _text(item)) for item in value)
    return json.dumps(value) if isinstance(value, (bool, float)) else str(value)


def _flags(logits=False, **options):
    # In one argument with its flag, a value cannot be taken for another flag.
    given = {name: value for name, value in options.items() if value is not None and value != []}
    return [f"--{name.replace('_', '-')}={_text(value)}" for name, value in given.items()] + ["--logits"] * logits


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

    def __init__(self, command, threads, memory_limit, temp_dir):
        self.command, self.threads, self.memory_limit, self.temp_dir = command, threads, memory_limit, temp_dir

    def reduce(self, names, flags, batches):
        batches = (pa.record_batch(batch.columns, names=names) for batch in batches)
        first = next(batches, None)
        if first is None:
            return

        def feed(stdin):
            with pa.ipc.new_stream(stdin, first.schema) as writer:
                for batch in itertools.chain([first], batches):
                    writer.write_batch(batch)

        with self._folder() as folder:
            yield from _chunks_of(self._run(["partial", "-", "--format=arrow", "--output=-", *flags], folder, feed))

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
            if child.returncode != 0:
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip()
                place = f"ranksum {arguments[0]}, partition {context.partitionId()}, exit status {child.returncode}"
                raise _failure(f"{said} [{place}]".strip())
        return path
