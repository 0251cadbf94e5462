"""Writes enums.ipc. nodejs-polars reads enums, but cannot make them."""

from pathlib import Path

import polars as pl

kind = pl.Enum(["b", "a"])
columns = {
    "label": pl.Series([1, 0, 1, 0]),
    "pair": pl.Series([[0.1, 0.9], None, [0.6, 0.4], [0.5, 0.5]], dtype=pl.Array(pl.Float32, 2)),
    "kind": pl.Series(["a", "b", None, "a"], dtype=kind),
    "kinds": pl.Series([["a", "b"], ["a"], [], None], dtype=pl.List(kind)),
}
frame = pl.DataFrame(columns).with_columns(record=pl.struct("kind"))
frame.write_ipc(Path(__file__).with_suffix(".ipc"))
