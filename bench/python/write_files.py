"""write_files.py FOLDER LABELS SCORES SEGMENTS: writes the prediction files, and prints their paths as JSON."""

import json
import sys

import pandas as pd
import polars as pl
from columns import read_columns

folder, *paths = sys.argv[1:]
labels, scores, segments = read_columns(paths)
plain = {"label": labels.astype("int64"), "score": scores}
written = {"CSV": {}, "Parquet": {}}
for name, columns in {"plain": plain, "segmented": {**plain, "segment": segments}}.items():
    written["CSV"][name] = f"{folder}/{name}.csv"
    written["Parquet"][name] = f"{folder}/{name}.parquet"
    # pandas would take half a minute to write the same digits.
    pl.DataFrame(columns).write_csv(written["CSV"][name])
    pd.DataFrame(columns).to_parquet(written["Parquet"][name])
print(json.dumps(written))
