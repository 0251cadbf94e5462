"""scikit-learn's side of bench/harness/beside-scikit-learn.mjs, by the same names. A matrix arrives flat."""

from functools import partial

from sklearn import metrics as m

CLASSES = 10


def of_matrix(metric, **options):
    """The warm-up cuts both columns to one length, so the labels are cut to the rows that the scores have."""
    return lambda labels, scores: metric(labels[: len(scores) // CLASSES], scores.reshape(-1, CLASSES), **options)


def of_matrices(metric, **options):
    return lambda labels, second: metric(labels.reshape(-1, CLASSES), second.reshape(-1, CLASSES), **options)


METRICS = {
    "cohenKappa": m.cohen_kappa_score,
    "cohenKappa, quadratic": partial(m.cohen_kappa_score, weights="quadratic"),
    "jaccard": partial(m.jaccard_score, average="macro"),
    "hammingLoss": m.hamming_loss,
    "specificity": partial(m.recall_score, pos_label=0),
    "topKAccuracy@3": of_matrix(m.top_k_accuracy_score, k=3),
    "rocAuc, ovo": of_matrix(m.roc_auc_score, multi_class="ovo"),
    "multilabel rocAuc": of_matrices(m.roc_auc_score),
    "multilabel averagePrecision": of_matrices(m.average_precision_score),
    "multilabel f1": of_matrices(m.f1_score, average="macro"),
    "multilabel accuracy": of_matrices(m.accuracy_score),
    "multilabel hammingLoss": of_matrices(m.hamming_loss),
    "pinballLoss@0.9": partial(m.mean_pinball_loss, alpha=0.9),
    "medianAbsoluteError": m.median_absolute_error,
    **{f"tweedieDeviance@{power}": partial(m.mean_tweedie_deviance, power=power) for power in [1, 1.2, 1.5, 2]},
}
