"""The metrics as polars expressions, on the columns `label` and `score`."""

import polars as pl

_label, _score = pl.col("label").cast(pl.Float64), pl.col("score").cast(pl.Float64)
_positives = _label.sum()
_rank_sum = (pl.col("score").rank() * _label).sum()

AUC = ((_rank_sum - _positives * (_positives + 1) / 2) / (_positives * (pl.len() - _positives))).alias("auc")
LOG_LOSS = (-pl.when(_label == 1).then(_score).otherwise(1 - _score).log().mean()).alias("loss")


def group_auc_sums(frame):
    """The numerator and the denominator of GAUC over the column `user`."""
    users = frame.group_by("user").agg(AUC, pl.len()).filter(pl.col("auc").is_finite())
    return users.select((pl.col("auc") * pl.col("len")).sum(), pl.col("len").sum()).row(0)
