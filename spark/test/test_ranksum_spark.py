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
from pyspark.sql import SparkSession, functions

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [shutil.which("node"), str(ROOT / "dist/bundle/main.js")]
sys.path.insert(0, str(ROOT / "spark"))

import ranksum_spark

SCHEMA = "label int, score double, user long, country string"


def predictions(count):
    rng = random.Random(1)
    for row in range(count):
        score = rng.random() if row % 10 else round(rng.random(), 2)
        # Ids that would collide as doubles.
        yield int(rng.random() < score), score, 2**60 + rng.randrange(500), rng.choice(["DE", "US", None])


def run_json(*arguments, input=None):
    return json.loads(subprocess.run([*COMMAND, *arguments, "--json"], input=input, stdout=subprocess.PIPE, text=True).stdout)


def single_machine(rows, *flags):
    lines = "".join(json.dumps(dict(zip(["label", "score", "user", "country"], row))) + "\n" for row in rows)
    return run_json("eval", "-", *flags, input=lines)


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

    def assert_same(self, ours, theirs, path="result"):
        if isinstance(theirs, dict):
            self.assertEqual(sorted(ours), sorted(theirs), path)
            for key in theirs:
                self.assert_same(ours[key], theirs[key], f"{path}.{key}")
        elif isinstance(theirs, list):
            self.assertEqual(len(ours), len(theirs), path)
            for index, item in enumerate(theirs):
                self.assert_same(ours[index], item, f"{path}[{index}]")
        elif isinstance(theirs, float):
            self.assertAlmostEqual(ours, theirs, delta=1e-8 * abs(theirs) + 1e-13, msg=path)
        else:
            self.assertEqual(ours, theirs, path)

    def ad_log(self):
        """Nested rows in a JSON Lines file, and as a DataFrame with two more columns that fail if they are read."""
        rng, rows = random.Random(2), []
        for row in range(3000):
            chance, shown = rng.random(), rng.randint(1, 3)
            old, new = [min(max(chance + rng.gauss(0, noise), 0.01), 0.99) for noise in (0.3, 0.1)]
            rows.append({
                "user": f"u{row % 300}", "country": ["DE", "US"][row % 2], "age": row % 70, "shown": shown,
                "clicked": int(rng.random() < chance), "clicks": sum(rng.random() < chance for _ in range(shown)),
                "preds": {"old": old, "new": [1 - new, new]},
            })
        path = self.scratch / "log.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        # One partition holds only rows that the comparison filters out.
        frame = self.spark.read.json(str(path)).repartitionByRange(5, "age")
        unread = functions.raise_error("a column that the job does not name was read").cast("int")
        return str(path), frame.withColumn("unused", unread).withColumn("preds", frame.preds.withField("unused", unread))

    def test_a_comparison_with_intervals_and_gates(self):
        path, frame = self.ad_log()
        result = ranksum_spark.compare(
            frame, label="clicks", trials="shown", baseline="preds.old", candidate="preds.new[1]", unit="user",
            where=["age>=18", "country=DE,US"], by="age", cut={"age": [30, 50]}, metrics=["rocAuc", "logLoss"],
            require=["rocAuc.low>0", "candidate.rocAuc>0.99"], require_each="rocAuc.high>=0", command=COMMAND, branches=2,
        )
        expected = run_json(
            "compare", path, "--label=clicks", "--trials=shown", "--baseline=preds.old", "--candidate=preds.new[1]",
            "--unit=user", "--where=age>=18", "--where=country=DE,US", "--by=age", "--cut=age=30,50",
            "--metrics=rocAuc,logLoss", "--require=rocAuc.low>0", "--require=candidate.rocAuc>0.99",
            "--require-each=rocAuc.high>=0",
        )
        self.assertEqual([gate["passed"] for gate in result["gates"]], [True, False, True])
        for key in ("passed", "gates", "baseline", "candidate", "differences", "intervals", "slices"):
            self.assert_same(result[key], expected[key], key)

    def test_a_plan(self):
        path, frame = self.ad_log()
        plan = {
            "files": ["log.jsonl"], "unit": "user", "by": ["country"], "metrics": ["rocAuc"],
            "targets": {
                "click": {"label": "clicked", "baseline": "live", "require": ["rocAuc.low>0"],
                          "models": {"live": "preds.old", "next": {"score": "preds.new[1]", "trainSampleRate": 0.5}}},
                "count": {"task": "regression", "label": "clicks", "where": ["shown=1"], "metrics": ["mae"],
                          "models": {"live": "preds.old"}},
            },
        }
        file = self.scratch / "plan.json"
        file.write_text(f"// A plan may have comments.\n{json.dumps(plan)[:-1]},}}")
        result, expected = ranksum_spark.check(frame, file, command=COMMAND, branches=2), run_json("check", str(file))
        self.assertIs(result["passed"], True)
        self.assert_same(result["targets"]["count"], expected["targets"]["count"])
        for key in ("gates", "differences", "intervals", "slices"):
            self.assert_same(result["targets"]["click"]["next"][key], expected["targets"]["click"]["next"][key], key)

    def test_errors_name_their_cause(self):
        bad = self.spark.createDataFrame([(1, 0.5), (0, float("nan"))], "label int, score double").coalesce(1)
        cases = [
            (bad, {}, r'column "score", row 1.*partition 0'),
            (self.frame, {"treshold": 0.1}, "unknown option '--treshold"),
            (bad, {"command": str(self.scratch / "absent")}, "cannot start ranksum"),
            (bad, {"join": {"truth": "labels.csv"}}, "join the DataFrames in Spark"),
            (bad.where("label > 1"), {}, "no rows"),
        ]
        for frame, options, message in cases:
            with self.subTest(message), self.assertRaisesRegex(ranksum_spark.RanksumError, message):
                self.evaluate(frame, **options)


if __name__ == "__main__":
    # PySpark leaves its own sockets to the collector, and unittest would warn of each.
    unittest.main(verbosity=2, warnings="ignore")
