"""Works out which columns a job may read, without knowing what its options mean.

Any text in the options or the plan is taken for a column's name. That can send a column too many, which is harmless.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable

from ._command import Job, to_json

_JSON_STRING = r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
# One step of a path such as `preds.click` or `scores[1]`.
STEP = r"""\.([^.[]+)|\[(?P<index>\d+)\]|\["([^"]*)"\]|\['([^']*)'\]"""


def _fold(name: str) -> str:
    """The command finds a column whatever its letter case, blanks or Unicode form."""
    return unicodedata.normalize("NFC", " ".join(name.replace("\ufeff", " ").split())).lower()


def _texts(job: Job) -> list[str]:
    # A plan may have comments. They are matched, so that a quote in one opens no string.
    found = re.findall(rf"({_JSON_STRING})|//.*|/\*[\s\S]*?\*/", to_json(job.options) + (job.plan or ""))
    return [json.loads(text, strict=False) for text in found if text]


def find_paths(job: Job, columns: Iterable[str]) -> dict[str, str]:
    """Return each name or path that the job may read, with the column in which it starts."""
    texts = ["label", "score", *_texts(job)]
    # A condition starts with its column, and a list may be written with commas.
    parts = [part.strip() for text in texts for part in (re.split(r"!=|[=<>]", text)[0], *text.split(","))]
    by_folded_name: dict[str, list[str]] = {}
    for column in columns:
        by_folded_name.setdefault(_fold(column), []).append(column)
    paths = {}
    for name in dict.fromkeys([*texts, *parts]):
        # As in the command, the column with the whole name wins, and then the one with the longest start of it.
        for end in range(len(name), 0, -1):
            roots = by_folded_name.get(_fold(name[:end]))
            if roots and re.fullmatch(f"(?:{STEP})*", name[end:]):
                paths.update({root + name[end:]: root for root in roots})
                break
    return paths
