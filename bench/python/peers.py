"""peers.py NAME COLUMN...: for each line of input, calls the peer on the columns and prints {ms, result} as JSON."""

import json
import sys
import time

import numpy as np
import polars as pl
from columns import read_columns
from native_auc import native_auc
from sklearn.metrics import roc_auc_score

WARM_UP_ROWS = 10_000


def rank_auc():
    positives = pl.col("label").cast(pl.Float64).sum()
    rank_sum = (pl.col("score").rank() * pl.col("label")).sum()
    return (rank_sum - positives * (positives + 1) / 2) / (positives * (pl.len() - positives))


def polars_auc(labels, scores):
    return pl.DataFrame({"label": labels, "score": scores}).select(rank_auc()).item()


def polars_group_auc(labels, scores, groups):
    frame = pl.LazyFrame({"label": labels, "score": scores, "group": groups})
    per_group = frame.group_by("group").agg(auc=rank_auc(), rows=pl.len()).filter(pl.col("auc").is_finite())
    return per_group.select((pl.col("auc") * pl.col("rows")).sum() / pl.col("rows").sum()).collect().item()


PEERS = {
    "scikitLearn": roc_auc_score,
    "polars": polars_auc,
    "polarsGroups": polars_group_auc,
    "native": native_auc,
    "logLoss": lambda y, p: -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)),
    "logLossWhere": lambda y, p: -np.mean(np.log(np.where(y, p, 1 - p))),
    "mae": lambda y, p: np.mean(np.abs(y - p)),
    "rmse": lambda y, p: np.sqrt(np.mean((y - p) ** 2)),
}


name, *paths = sys.argv[1:]
peer, columns = PEERS[name], read_columns(paths)
peer(*(column[:WARM_UP_ROWS] for column in columns))
print("ready", flush=True)
for _ in sys.stdin:
    started = time.perf_counter()
    result = peer(*columns)
    print(json.dumps({"ms": 1000 * (time.perf_counter() - started), "result": float(result)}), flush=True)
