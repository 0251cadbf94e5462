"""Evaluates a Spark DataFrame where it lies.

Each partition is piped through `ranksum partial`, and the partials meet in a tree of `ranksum merge`.
"""

from __future__ import annotations

import copy
import itertools
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyspark import TaskContext, cloudpickle
from pyspark.sql import Column, DataFrame, Row, functions
from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from ._columns import STEP, find_paths
from ._command import ARROW_ON_STDIN, Job, RanksumError, StrPath, to_json
from ._streams import write_stream

# Tasks carry this package's code with them, so executors need not have it installed.
cloudpickle.register_pickle_by_value(sys.modules[__name__.rpartition(".")[0]])

Batches = Iterable[pa.RecordBatch]

# A file travels in chunks, since one Spark value must fit in memory and in 2 GB.
_CHUNK_BYTES = 1 << 20
_CHUNKS = "file string, offset long, bytes binary"
_FAILURE = re.compile(r'RanksumError: (\{"ranksum": .*\})$', re.MULTILINE)


def run_on_spark(job: Job, frame: DataFrame, output: StrPath | None, branches: int) -> tuple[str, str]:
    """Return the result's JSON, and the lines on the gates that failed."""
    paths = find_paths(job, frame.columns) or {name: name for name in frame.columns[:1]}
    columns = dict(_select(frame, path, root) for path, root in paths.items())
    # mapInArrow cannot take a name with a dot or a backtick, so the tasks put the names back.
    selected = frame.select([column.alias(f"column{index}") for index, column in enumerate(columns.values())])
    if job.name == "explain":
        batches = _rename(list(columns), _stream_to_driver(selected))
        return job.run(ARROW_ON_STDIN, None, partial(write_stream, batches, frame.columns))

    joined = re.search(r'"(join|judgments)"\s*:', to_json(job.options) + (job.plan or ""))
    if joined:
        raise RanksumError(f"`{joined[1]}` needs all the rows on one machine: join the DataFrames in Spark instead")
    chunks = (
        selected.mapInArrow(partial(_reduce, job, list(columns), frame.columns), _CHUNKS)
        .repartition(branches, "file")
        .mapInArrow(partial(_merge, job), _CHUNKS)
        .repartition(1)
        .mapInArrow(partial(_report, job, output is not None), _CHUNKS)
    )
    # The folder is beside the output, so that the partial can be moved into place whole.
    with tempfile.TemporaryDirectory(prefix=".ranksum-", dir=output and Path(output).parent) as name:
        folder = Path(name)
        if not _join_chunks(_collect(chunks), folder):
            raise RanksumError("the DataFrame has no rows")
        if output is not None:
            os.replace(folder / "partial", output)
        printed, failures = json.loads((folder / "result").read_text(encoding="utf-8"))
        return printed, failures


def _select(frame: DataFrame, path: str, root: str) -> tuple[str, Column]:
    """Return a name and the column to send under it. Of a path such as `preds.click`, only the end leaves the JVM."""
    whole, kind = _unpack_vector(frame, frame["`" + root.replace("`", "``") + "`"])
    column = whole
    for step in re.finditer(STEP, path[len(root) :]):
        key = step[step.lastindex or 0]
        if isinstance(kind, ArrayType) and step["index"]:
            column = functions.get(column, int(key))
        elif isinstance(kind, MapType) or (isinstance(kind, StructType) and key in kind.names):
            column = column[key]
        else:
            # The command says where the path goes astray.
            return root, whole
        column, kind = _unpack_vector(frame, column)
    return path, column


def _unpack_vector(frame: DataFrame, column: Column) -> tuple[Column, DataType]:
    """Return the column, with an ML vector as an array, and its type."""
    if frame.select(column).dtypes[0][1] == "vector":
        from pyspark.ml.functions import vector_to_array

        # vector_to_array throws on a null.
        column = functions.when(column.isNotNull(), vector_to_array(column))
    return column, frame.select(column).schema[0].dataType


def _collect(chunks: DataFrame) -> list[Row]:
    try:
        return chunks.collect()
    except Exception as error:
        failure = _FAILURE.search(str(error))
        if failure is None:
            raise
        raise RanksumError(json.loads(failure[1])["ranksum"]) from error


def _stream_to_driver(frame: DataFrame) -> Batches:
    """Yield the frame's rows with one partition in the driver's memory at a time."""

    def pack(batches: Batches) -> Batches:
        for batch in batches:
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, batch.schema) as writer:
                writer.write_batch(batch)
            yield pa.record_batch([pa.array([sink.getvalue().to_pybytes()])], names=["stream"])

    for row in frame.mapInArrow(pack, "stream binary").toLocalIterator():
        yield from pa.ipc.open_stream(row.stream)


def _rename(names: list[str], batches: Batches) -> Iterator[pa.RecordBatch]:
    return (pa.record_batch(batch.columns, names=names) for batch in batches if batch.num_rows > 0)


def _split_file(path: Path, name: str) -> Batches:
    with path.open("rb") as file:
        for index, chunk in enumerate(iter(partial(file.read, _CHUNK_BYTES), b"")):
            columns = [pa.array([name]), pa.array([index * _CHUNK_BYTES]), pa.array([chunk])]
            yield pa.record_batch(columns, names=["file", "offset", "bytes"])


def _join_chunks(chunks: Iterable[tuple[str, int, bytes]], folder: Path) -> list[str]:
    """Put files back together from their chunks, which come in any order. Return their paths."""
    paths: set[str] = set()
    for name, offset, chunk in chunks:
        path = str(folder / name)
        with open(path, "r+b" if path in paths else "wb") as file:
            file.seek(offset)
            file.write(chunk)
        paths.add(path)
    return sorted(paths)


def _rows(batches: Batches) -> Iterator[tuple[str, int, bytes]]:
    return (row for batch in batches for row in zip(*batch.to_pydict().values()))


# The rest runs on executors.


@contextmanager
def _attempt(job: Job) -> Iterator[tuple[Job, Path, str]]:
    """Give the job as this task runs it, a folder of its own so that a retry is safe, and a name for its partial."""
    context = TaskContext.get()
    assert context
    with job.temporary_folder() as folder:
        own = copy.copy(job)
        own.options = {"threads": context.cpus(), **job.options, "tempDir": folder}
        # The plan's file is on the driver, so its text is used.
        own.plan_path = None
        try:
            yield own, Path(folder), f"{context.partitionId()}.part"
        except RanksumError as error:
            # Only a traceback's text reaches the driver. As JSON, the message can be found in it again.
            raise RanksumError(json.dumps({"ranksum": f"{error} [partition {context.partitionId()}]"})) from None


def _reduce(job: Job, names: list[str], all_names: list[str], batches: Batches) -> Batches:
    named = _rename(names, batches)
    first = next(named, None)
    if first is None:
        return
    with _attempt(job) as (own, folder, name):
        feed = partial(write_stream, itertools.chain([first], named), all_names)
        printed, _ = own.command.run([*own.arguments(folder, "-"), *ARROW_ON_STDIN], folder, feed)
        yield from _split_file(printed, name)


def _merge_files(job: Job, paths: list[str], folder: Path) -> Path:
    if len(paths) == 1:
        return Path(paths[0])
    return job.command.run([*job.merge_arguments(), "--output=-", *paths], folder)[0]


def _merge(job: Job, batches: Batches) -> Batches:
    with _attempt(job) as (own, folder, name):
        paths = _join_chunks(_rows(batches), folder)
        if paths:
            yield from _split_file(_merge_files(own, paths, folder), name)


def _report(job: Job, sends_partial: bool, batches: Batches) -> Batches:
    with _attempt(job) as (own, folder, _):
        paths = _join_chunks(_rows(batches), folder)
        if not paths:
            return
        if sends_partial:
            yield from _split_file(_merge_files(own, paths, folder), "partial")
        printed, failures = own.command.run([*own.merge_arguments(), "--json", *paths], folder)
        printed.write_text(json.dumps([printed.read_text(encoding="utf-8"), failures]), encoding="utf-8")
        yield from _split_file(printed, "result")
