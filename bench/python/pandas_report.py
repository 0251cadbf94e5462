"""The usual script for what `ranksum eval FILE` does."""

import json
import sys

import pandas as pd
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score

path = sys.argv[1]
frame = pd.read_csv(path) if path.endswith(".csv") else pd.read_parquet(path)
metrics = {"rocAuc": roc_auc_score, "averagePrecision": average_precision_score, "logLoss": log_loss}
print(json.dumps({"metrics": {name: metric(frame["label"], frame["score"]) for name, metric in metrics.items()}}))
