"""The tests run the built command, so `npm run build` comes first."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [shutil.which("node"), str(ROOT / "dist/bundle/main.js")]
# Of `ad_log`.
DAYS = {"label": "clicked", "score": "preds.new[1]", "baseline_where": "day=1", "candidate_where": ["day=2"]}


def run_json(*arguments, input=None):
    words = [*COMMAND, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(words, input=input, stdout=subprocess.PIPE, text=True).stdout)


def assert_same(ours, theirs, path="result"):
    """Equal, but for the rounding of sums."""
    if isinstance(theirs, dict):
        assert sorted(ours) == sorted(theirs), path
        for key in theirs:
            assert_same(ours[key], theirs[key], f"{path}.{key}")
    elif isinstance(theirs, list):
        assert len(ours) == len(theirs), path
        for index, item in enumerate(theirs):
            assert_same(ours[index], item, f"{path}[{index}]")
    else:
        assert ours == (pytest.approx(theirs, rel=1e-8, abs=1e-13) if isinstance(theirs, float) else theirs), path


@pytest.fixture(scope="session")
def ad_log(tmp_path_factory):
    """A JSON Lines file of nested rows. The new model is the better one, except on the second day's tablets."""
    rng, rows = random.Random(2), []
    for row in range(6000):
        chance, shown = rng.random(), rng.randint(1, 3)
        day, device = row // 3000 + 1, rng.choice(["phone", "laptop", "tablet"])
        old, new = [min(max(chance + rng.gauss(0, noise), 0.01), 0.99) for noise in (0.3, 0.1)]
        if (day, device) == (2, "tablet"):
            new = rng.uniform(0.01, 0.99)
        facts = {"user": f"u{row % 600}", "country": ["DE", "US"][row % 2], "age": row % 70, "day": day}
        clicks = {"clicked": int(rng.random() < chance), "clicks": sum(rng.random() < chance for _ in range(shown))}
        rows.append({**facts, **clicks, "device": device, "shown": shown, "preds": {"old": old, "new": [1 - new, new]}})
    path = tmp_path_factory.mktemp("log") / "log.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
