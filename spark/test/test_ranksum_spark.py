"""Runs the helper on a real cluster of two executor processes. `npm run test:spark` builds the command first."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [shutil.which("node"), str(ROOT / "dist/cli/main.js")]
sys.path.insert(0, str(ROOT / "spark"))

import ranksum_spark

SCHEMA = "label int, score double, user long, country string"


def predictions(count):
    rng = random.Random(1)
    for row in range(count):
        score = rng.random() if row % 10 else round(rng.random(), 2)
        # Ids that would collide as doubles.
        yield int(rng.random() < score), score, 2**60 + rng.randrange(500), rng.choice(["DE", "US", None])


def single_machine(rows, *flags):
    lines = "".join(json.dumps(dict(zip(["label", "score", "user", "country"], row))) + "\n" for row in rows)
    return json.loads(subprocess.check_output([*COMMAND, "eval", "-", "--json", *flags], input=lines, text=True))


class OnCluster(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
        cls.spark = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.ui.showConsoleProgress", "false")
            .config("spark.task.maxFailures", "2")
            .getOrCreate()
        )
        cls.addClassCleanup(cls.spark.stop)
        # The failures that these tests cause would fill the log with stack traces.
        cls.spark.sparkContext.setLogLevel("OFF")
        cls.rows = list(predictions(200_000))
        cls.expected = single_machine(cls.rows, "--group=user", "--by=country")
        # Empty partitions, one of a single row, and one whose partial needs several chunks.
        shards = [[], cls.rows[:1], cls.rows[1:9000], [], cls.rows[9000:20_000], cls.rows[20_000:]]
        rdd = cls.spark.sparkContext.parallelize(shards, len(shards)).flatMap(lambda shard: shard)
        cls.frame = cls.spark.createDataFrame(rdd, SCHEMA).cache()

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def evaluate(self, frame, **options):
        return ranksum_spark.evaluate(frame, **{"command": COMMAND, "branches": 2, **options})

    def assert_single_machine(self, report):
        self.assertEqual(len(report["slices"]), 3)
        for ours, theirs in zip([report, *report["slices"]], [self.expected, *self.expected["slices"]]):
            self.assertEqual((ours.get("by"), ours["rows"]), (theirs.get("by"), theirs["rows"]))
            self.assertEqual(ours["metrics"]["rocAuc"], theirs["metrics"]["rocAuc"])
            for name, value in theirs["metrics"].items():
                self.assertAlmostEqual(ours["metrics"][name], value, delta=1e-12 * abs(value), msg=name)

    def test_exact_mode_equals_one_machine_and_leaves_no_files(self):
        self.assert_single_machine(self.evaluate(self.frame, group="user", by="country", temp_dir=str(self.scratch)))
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_task_that_fails_halfway_is_counted_once(self):
        failed = self.scratch / "failed"

        def fail_once(batches):
            context = TaskContext.get()
            for index, batch in enumerate(batches):
                if index == 10 and context.attemptNumber() == 0:
                    failed.touch()
                    raise RuntimeError("a passing fault")
                yield batch

        self.assert_single_machine(self.evaluate(self.frame.mapInArrow(fail_once, SCHEMA), group="user", by="country"))
        self.assertTrue(failed.exists())

    def test_a_sketch_bounds_the_exact_value(self):
        report = self.evaluate(self.frame, mode="sketch", sketch_bins=1024, metrics=["rocAuc"])
        low, high = report["bounds"]["rocAuc"]
        self.assertFalse(report["exact"])
        self.assertTrue(low <= self.expected["metrics"]["rocAuc"] <= high < low + 0.01)

    def test_probability_vectors_and_awkward_names(self):
        from pyspark.ml.linalg import Vectors

        odd = f"-a,b.`c` $(touch {self.scratch}/ran); \\"
        rows = [(0.0, Vectors.dense(0.6, 0.3, 0.1), "x"), (2.0, Vectors.sparse(3, {1: 0.75, 2: 0.25}), "x")]
        frame = self.spark.createDataFrame(rows, ["label", "probability", "key"]).withColumnRenamed("key", odd)
        report = self.evaluate(frame, task="multiclass", score="probability", classes=3, by=odd)
        self.assertEqual(report["metrics"]["accuracy"], 0.5)
        self.assertEqual(report["slices"][0]["by"], {odd: "x"})
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_errors_name_their_cause(self):
        bad = self.spark.createDataFrame([(1, 0.5), (0, float("nan"))], "label int, score double").coalesce(1)
        cases = [
            (bad, {}, r'column "score", row 1.*partition 0'),
            (self.frame, {"treshold": 0.1}, "unknown option '--treshold"),
            (bad, {"command": str(self.scratch / "absent")}, "cannot start ranksum"),
            (bad.where("label > 1"), {}, "no rows"),
        ]
        for frame, options, message in cases:
            with self.subTest(message), self.assertRaisesRegex(ranksum_spark.RanksumError, message):
                self.evaluate(frame, **options)


if __name__ == "__main__":
    # PySpark leaves its own sockets to the collector, and unittest would warn of each.
    unittest.main(verbosity=2, warnings="ignore")
