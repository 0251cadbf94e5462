"""The tuned baseline in native code: Numba splits and merges, and NumPy sorts with SIMD."""

import numba
import numpy as np


@numba.njit
def split_by_class(labels, scores, split):
    low, high = 0, len(scores) - 1
    for row in range(len(scores)):
        # Writing to both ends and keeping one avoids a branch that cannot be predicted.
        split[low] = split[high] = scores[row]
        label = np.int64(labels[row])
        low += 1 - label
        high -= label
    return low


@numba.njit
def doubled_wins(negatives, positives):
    below = not_above = total = 0
    for score in positives:
        while below < len(negatives) and negatives[below] < score:
            below += 1
        not_above = max(not_above, below)
        while not_above < len(negatives) and negatives[not_above] == score:
            not_above += 1
        total += below + not_above
    return total


def native_auc(labels, scores):
    split = np.empty_like(scores)
    boundary = split_by_class(labels, scores, split)
    negatives, positives = split[:boundary], split[boundary:]
    negatives.sort()
    positives.sort()
    return doubled_wins(negatives, positives) / (2 * len(negatives) * len(positives))
