"""Runs on a real cluster of two executor processes."""

import json
import os
import random
import sys

import pytest
from conftest import COMMAND, DAYS, assert_same, run_json
from pyspark import TaskContext
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession, functions

import ranksum

SCHEMA = "label int, score double, user long, country string"
HOW = {"command": COMMAND, "branches": 2}


@pytest.fixture(scope="module")
def spark():
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.task.maxFailures", "2")
        .getOrCreate()
    )
    # The failures that these tests cause would fill the log with stack traces.
    session.sparkContext.setLogLevel("OFF")
    yield session
    session.stop()


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(1)
    scores = [rng.random() if row % 10 else round(rng.random(), 2) for row in range(200_000)]
    # The ids would collide as doubles.
    return [(int(rng.random() < p), p, 2**60 + rng.randrange(500), rng.choice(["DE", "US", None])) for p in scores]


@pytest.fixture(scope="module")
def frame(spark, rows):
    # Empty partitions, one of a single row, and one whose partial needs several chunks.
    shards = [[], rows[:1], rows[1:9000], [], rows[9000:20_000], rows[20_000:]]
    rdd = spark.sparkContext.parallelize(shards, len(shards)).flatMap(lambda shard: shard)
    return spark.createDataFrame(rdd, SCHEMA).cache()


@pytest.fixture(scope="module")
def expected(rows):
    lines = "".join(json.dumps(dict(zip(["label", "score", "user", "country"], row))) + "\n" for row in rows)
    return run_json("eval", "-", "--group=user", "--by=country", input=lines)


@pytest.fixture(scope="module")
def ad_frame(spark, ad_log):
    """It has two more columns, which fail if they are read. One partition holds only the ages below 18."""
    frame = spark.read.json(str(ad_log)).repartitionByRange(5, "age")
    unread = functions.raise_error("a column that the job does not name was read").cast("int")
    return frame.withColumn("unused", unread).withColumn("preds", frame.preds.withField("unused", unread))


def assert_single_machine(report, expected):
    assert len(report["slices"]) == 3
    for ours, theirs in zip([report, *report["slices"]], [expected, *expected["slices"]]):
        assert (ours.get("by"), ours["rows"]) == (theirs.get("by"), theirs["rows"])
        assert ours["metrics"]["rocAuc"] == theirs["metrics"]["rocAuc"]
        assert ours["metrics"] == pytest.approx(theirs["metrics"], rel=1e-12, abs=0)


def test_exact_mode_equals_one_machine_and_leaves_only_its_output(frame, expected, tmp_path):
    output = tmp_path / "day.part"
    report = ranksum.evaluate(frame, group="user", by="country", temp_dir=tmp_path, output=output, **HOW)
    assert_single_machine(report, expected)
    assert_single_machine(run_json("merge", output), expected)
    assert list(tmp_path.iterdir()) == [output]


def test_a_task_that_fails_halfway_is_counted_once(frame, expected, tmp_path):
    failed = tmp_path / "failed"

    def fail_once(batches):
        for index, batch in enumerate(batches):
            if index == 10 and TaskContext.get().attemptNumber() == 0:
                failed.touch()
                raise RuntimeError("a passing fault")
            yield batch

    report = ranksum.evaluate(frame.mapInArrow(fail_once, SCHEMA), group="user", by="country", **HOW)
    assert_single_machine(report, expected)
    assert failed.exists()


def test_a_sketch_bounds_the_exact_value(frame, expected):
    report = ranksum.evaluate(frame, mode="sketch", sketch_bins=1024, metrics=["rocAuc"], **HOW)
    low, high = report["bounds"]["rocAuc"]
    assert not report["exact"]
    assert low <= expected["metrics"]["rocAuc"] <= high < low + 0.01


def test_probability_vectors_and_awkward_names(spark, tmp_path):
    odd = f"-a,b.`c` $(touch {tmp_path}/ran); \\"
    vectors = [Vectors.dense(0.6, 0.3, 0.1), Vectors.sparse(3, {1: 0.75, 2: 0.25}), None]
    rows = [(label, vector, "x") for label, vector in zip([0.0, 2.0, 1.0], vectors)]
    frame = spark.createDataFrame(rows, ["label", "probability", "key"]).withColumnRenamed("key", odd)
    report = ranksum.evaluate(frame, task="multiclass", score="probability", classes=3, by=odd, missing="drop", **HOW)
    assert (report["metrics"]["accuracy"], report["droppedRows"]) == (0.5, 1)
    assert report["slices"][0]["by"] == {odd: "x"}
    assert list(tmp_path.iterdir()) == []


def test_a_comparison_with_intervals_and_gates(ad_frame, ad_log):
    options = {
        "label": "clicks", "trials": "shown", "baseline": "preds.old", "candidate": "preds.new[1]", "unit": "user",
        "where": ["age>=18", "country=DE,US"], "by": "age", "cut": {"age": [30, 50]}, "metrics": ["rocAuc", "logLoss"],
        "require": ["rocAuc.low>0", "candidate.rocAuc>0.99"], "require_each": "rocAuc.high>=0", **HOW,
    }  # fmt: skip
    result = ranksum.compare(ad_frame, **options)
    assert [gate["passed"] for gate in result["gates"]] == [True, False, True]
    assert_same(result, ranksum.compare(ad_log, **options))
    with pytest.raises(ranksum.GateError, match=r"candidate\.rocAuc>0\.99 failed"):
        result.raise_for_gates()


def test_two_sets_of_rows(ad_frame, ad_log):
    options = {**DAYS, "by": "device", "unit": "user", "metrics": ["rocAuc", "populationStability"], **HOW}
    assert_same(ranksum.compare(ad_frame, **options), ranksum.compare(ad_log, **options))


def test_explain_streams_the_rows_to_the_driver(ad_frame, ad_log):
    options = {**DAYS, "search": ["device", "country", "age"], "unit": "user", **HOW}
    result = ranksum.explain(ad_frame, **options)
    assert [segment["by"] for segment in result["segments"]] == [{"device": "tablet"}]
    assert_same(result, ranksum.explain(ad_log, **options))


def test_a_plan(ad_frame, ad_log):
    models = {"live": "preds.old", "next": {"score": "preds.new[1]", "trainSampleRate": 0.5}}
    click = {"label": "clicked", "baseline": "live", "require": ["rocAuc.low>0"], "models": models}
    count = {"task": "regression", "label": "clicks", "where": ["shown=1"], "models": {"live": "preds.old"}}
    plan = {"files": ["log.jsonl"], "format": "jsonl", "encoding": "utf-8", "unit": "user", "by": ["country"]}
    plan["targets"] = {"click": {**click, "metrics": ["rocAuc"]}, "count": {**count, "metrics": ["mae"]}}
    file = ad_log.with_name("spark-plan.json")
    file.write_text(f"// A plan may have comments.\n{json.dumps(plan)[:-1]},}}")
    result = ranksum.check(ad_frame, file, **HOW)
    assert result["passed"] is True
    assert_same(result, run_json("check", file))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([(1, 0.5), (0, float("nan"))], {}, r'column "score", row 1.*partition 0'),
        ([(1, 0.5)], {"treshold": 0.1}, 'no option "treshold"'),
        ([(1, 0.5)], {"command": "./absent"}, "cannot start ranksum"),
        ([(1, 0.5)], {"join": {"truth": "labels.csv"}}, "join the DataFrames in Spark"),
        ([], {}, "no rows"),
    ],
)
def test_errors_name_their_cause(spark, rows, options, message):
    frame = spark.createDataFrame(rows, "label int, score double").coalesce(1)
    with pytest.raises(ranksum.RanksumError, match=message):
        ranksum.evaluate(frame, **{**HOW, **options})
