"""peers.py NAME COLUMN...: for each line of input, calls the peer on the columns and prints {ms, result} as JSON."""

import json
import sys
import time

import polars as pl
from columns import read_columns
from native_auc import native_auc
from polars_metrics import AUC
from sklearn.metrics import roc_auc_score
from sklearn_metrics import METRICS

WARM_UP_ROWS = 10_000
PEERS = {
    "scikitLearn": roc_auc_score,
    "polars": lambda labels, scores: pl.DataFrame({"label": labels, "score": scores}).select(AUC).item(),
    "native": native_auc,
    **METRICS,
}

name, *paths = sys.argv[1:]
peer, columns = PEERS[name], read_columns(paths)
peer(*(column[:WARM_UP_ROWS] for column in columns))
print("ready", flush=True)
for _ in sys.stdin:
    started = time.perf_counter()
    result = peer(*columns)
    print(json.dumps({"ms": 1000 * (time.perf_counter() - started), "result": float(result)}), flush=True)
