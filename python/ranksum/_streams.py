"""Pipes the rows of anything that gives an Arrow stream to the command."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import IO, Any

import pyarrow as pa

from ._columns import find_paths
from ._command import ARROW_ON_STDIN, Job, RanksumError, StrPath

# The command holds a batch whole, and a frame may be one batch of any length.
_BATCH_ROWS = 1 << 17


def write_stream(batches: Iterable[pa.RecordBatch], names: Sequence[str], stdin: IO[bytes]) -> None:
    """Write Arrow's stream format. Any of `names` that the batches lack is sent as nulls, which take no bytes.

    So the command can list every column in a message, and fails if it reads one that was left out.
    """
    writer = None
    for batch in batches:
        unread = [name for name in names if name not in batch.schema.names]
        for start in range(0, batch.num_rows, _BATCH_ROWS):
            piece = batch.slice(start, _BATCH_ROWS)
            nulls = [pa.nulls(piece.num_rows)] * len(unread)
            piece = pa.RecordBatch.from_arrays(
                piece.columns + nulls, schema=pa.schema([*batch.schema, *((name, pa.null()) for name in unread)])
            )
            writer = writer or pa.ipc.new_stream(stdin, piece.schema)
            writer.write_batch(piece)
    if writer is None:
        raise RanksumError("the data has no rows")
    writer.close()


def _open(job: Job, data: Any) -> tuple[list[str], Iterable[pa.RecordBatch]]:
    """Return the names of all columns, and batches of those that the job may read. The library leaves out the rest."""

    def wanted(names: list[str]) -> list[str]:
        # With no column, some libraries would give no rows either, and the command could not name what is missing.
        return list(dict.fromkeys(find_paths(job, names).values())) or names[:1]

    libraries = {kind.__module__.lstrip("_").split(".")[0] for kind in type(data).__mro__}
    if hasattr(data, "to_pyarrow_dataset"):
        data = data.to_pyarrow_dataset()
    if hasattr(data, "scanner"):
        return data.schema.names, data.scanner(columns=wanted(data.schema.names)).to_reader()
    if "pandas" in libraries and hasattr(data, "columns"):
        # A named index is a column too.
        data = data.reset_index([name for name in data.index.names if name is not None and name not in data.columns])
        names = [str(name) for name in data.columns]
        chosen = wanted(names)
        table = pa.Table.from_pandas(data.loc[:, [name in chosen for name in names]], preserve_index=False)
        return names, table.to_batches()
    if "polars" in libraries and hasattr(data, "lazy"):
        names = data.collect_schema().names()
        return names, data.lazy().select(wanted(names)).collect().to_arrow().to_batches()
    if "duckdb" in libraries and hasattr(data, "columns"):
        quoted = ['"' + name.replace('"', '""') + '"' for name in wanted(data.columns)]
        return data.columns, pa.RecordBatchReader.from_stream(data.project(", ".join(quoted)))

    source = data.to_reader() if hasattr(data, "projected_schema") else data
    if not hasattr(source, "__arrow_c_stream__"):
        raise TypeError(f"expected paths, a DataFrame or an object with an Arrow stream, found {type(data).__name__}")
    # A reader is used as it is, so that its producer's errors keep their class.
    reader = source if isinstance(source, pa.RecordBatchReader) else pa.RecordBatchReader.from_stream(source)
    names = reader.schema.names
    chosen = wanted(names)
    positions = [position for position, name in enumerate(names) if name in chosen]
    return names, (batch.select(positions) for batch in reader)


def run_on_stream(job: Job, data: object, output: StrPath | None) -> tuple[str, str]:
    names, batches = _open(job, data)
    return job.run(ARROW_ON_STDIN, output, lambda stdin: write_stream(batches, names, stdin))
