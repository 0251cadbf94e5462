import ast
import html
import os
import pickle
import subprocess
import sys

import deltalake
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.json
import pytest
from conftest import COMMAND, DAYS, ROOT, assert_same, run_json

import ranksum

MODELS = {"label": "clicked", "baseline": "preds.old", "candidate": "preds.new[1]"}
SMALL = {"label": [0, 1, 0, 1], "score": [0.1, 0.35, 0.4, 0.8], "rows": ["a", "a", "b", None]}


@pytest.fixture(autouse=True)
def command_on_path(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    (folder / "ranksum").symlink_to(COMMAND[1])
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


def partitioned(table, folder):
    ds.write_dataset(table, folder, format="parquet", partitioning=["country"], partitioning_flavor="hive")
    return ds.dataset(folder, partitioning="hive")


def delta_with_dead_rows(table, folder):
    deltalake.write_deltalake(folder, table.slice(0, 100), partition_by=["country"])
    deltalake.write_deltalake(folder, table, partition_by=["country"], mode="overwrite")
    return deltalake.DeltaTable(folder)


SOURCES = {
    # Arrow has no type for the last column, which the job does not read.
    "pandas": lambda table, _: table.to_pandas().astype({"country": "category"}).assign(unused=object()),
    "pandas with an index": lambda table, _: table.to_pandas().set_index(["country", "user"]),
    "polars": lambda table, _: pl.from_arrow(table),
    "lazy polars": lambda table, _: pl.from_arrow(table).lazy().with_columns(unused=pl.col("user").cast(int)),
    "duckdb": lambda table, _: duckdb.from_arrow(table).project("*, user::int AS unused"),
    "table": lambda table, _: table,
    "reader": lambda table, _: table.to_reader(max_chunksize=777),
    "dataset": partitioned,
    "scanner": lambda table, folder: partitioned(table, folder).scanner(filter=ds.field("age") >= 18),
    "delta": delta_with_dead_rows,
}


@pytest.mark.parametrize("source", SOURCES)
def test_each_source_gives_what_the_command_gives_on_a_file(source, ad_log, tmp_path):
    data = SOURCES[source](pyarrow.json.read_json(ad_log), tmp_path)
    result = ranksum.compare(
        data, **MODELS, unit="user", where=["age >= 18", "country=DE,US"], by=["age", ["country", "device"]],
        cut={"age": np.array([30, 50])}, metrics=["rocAuc", "logLoss"], require="rocAuc.low>0", memory_limit="1GB",
    )  # fmt: skip
    expected = run_json(
        "compare", ad_log, *(f"--{name}={column}" for name, column in MODELS.items()), "--unit=user", "--where=age>=18",
        "--where=country=DE,US", "--by=age", "--by=country,device", "--cut=age=30,50", "--metrics=rocAuc,logLoss",
        "--require=rocAuc.low>0",
    )  # fmt: skip
    assert len(result["slices"]) == 9
    for key in ("gates", "differences", "intervals", "slices"):
        assert_same(result[key], expected[key], key)


def test_paths_and_plans(ad_log, tmp_path, monkeypatch):
    plan = {"files": "log.jsonl", "targets": {"click": {"label": "clicked", "models": {"live": "preds.old"}}}}
    report = ranksum.evaluate([ad_log], label="clicked", score="preds.old")
    assert report == run_json("eval", ad_log, "--label=clicked", "--score=preds.old")

    file = ad_log.with_name("plan.json")
    file.write_text('// A "comment.\n{"files": "log.jsonl", "targets": {"click": {"label": "clicked", "models": {"live": "preds.old"}},}}')  # noqa: E501 # fmt: skip
    results = [ranksum.check(None, file), ranksum.check(pl.read_ndjson(ad_log), file)]
    monkeypatch.chdir(ad_log.parent)
    results += [ranksum.check(None, plan), ranksum.check(pl.read_ndjson(ad_log), plan)]
    for result in results:
        assert_same(result["targets"]["click"]["live"]["metrics"], report["metrics"])


def test_two_sets_of_rows(ad_log):
    options = {**DAYS, "by": "device", "unit": "user", "metrics": ["rocAuc", "populationStability"]}
    result = ranksum.compare(pl.read_ndjson(ad_log), **options)
    assert_same(result, ranksum.compare(ad_log, **options))
    slices = result.slices_table().to_pandas().set_index("device")
    assert slices["rocAuc_difference"].idxmin() == "tablet"
    assert slices["rows"].sum() == 6000


def test_explain(ad_log):
    options = {**DAYS, "search": ["device", "country", "age"], "unit": "user"}
    result = ranksum.explain(duckdb.read_json(str(ad_log)), **options)
    assert_same(result, ranksum.explain(ad_log, **options))
    assert result.slices_table()["device"].to_pylist() == ["tablet"]
    assert "device=tablet" in result.to_text()
    assert "device=tablet" in result._repr_html_()


def test_values_that_a_flag_would_misread():
    frame = pd.DataFrame({"-y,1": [True, False, False], "P": [0.9, 0.6, 0.2], "a,b": ["x", "x", "x"]})
    result = ranksum.evaluate(
        frame, label="-y,1", score="p", by="a,b", positive=True, logits=False, weight=None,
        threshold=np.float32(0.5), zero_division=float("nan"), metrics="precision,recall",
    )  # fmt: skip
    assert result["metrics"] == {"precision": 0.5, "recall": 1}
    assert result["slices"][0]["by"] == {"a,b": "x"}

    tags = pa.table({"a": [1, 0], "b": [1, 1], "said_a": [1, 1], "said_b": [1, 1]})
    result = ranksum.evaluate(tags, task="multilabel", label=["a", "b"], predicted=["said_a", "said_b"])
    assert result["metrics"]["accuracy"] == 0.5


def test_a_column_is_found_as_the_command_finds_it():
    table = pa.table({**SMALL, "\ufeffRe\u0301gion  Code ": ["x"] * 4})
    assert [list(found["by"].values()) for found in ranksum.evaluate(table, by="région code")["slices"]] == [["x"]]


def test_a_frame_of_several_batches():
    scores = np.random.default_rng(1).random(300_000)
    result = ranksum.evaluate(pd.DataFrame({"label": scores > 0.5, "score": scores}), metrics=["rocAuc", "positives"])
    assert (result["rows"], result["metrics"]) == (300_000, {"rocAuc": 1, "positives": (scores > 0.5).sum()})


@pytest.mark.parametrize("failure", [ConnectionError, BrokenPipeError])
def test_a_producer_that_fails_leaves_no_result(failure, tmp_path):
    batch = pa.record_batch(SMALL)

    def batches():
        yield batch
        raise failure("the warehouse went away")

    with pytest.raises(failure, match="went away"):
        ranksum.evaluate(pa.RecordBatchReader.from_batches(batch.schema, batches()), html=tmp_path / "page.html")
    assert list(tmp_path.iterdir()) == []


def test_a_query_that_fails_late_fails_the_job():
    score = "CASE WHEN range < 900000 THEN 0.5 ELSE error('bad row') END"
    with pytest.raises(Exception, match="bad row"):
        ranksum.evaluate(duckdb.sql(f"SELECT range % 2 AS label, {score} AS score FROM range(1000000)"))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (SMALL, {"score": "p"}, r'found "label", "score", "rows" \(column "p"\)'),
        (SMALL, {"treshold": 0.1}, 'no option "treshold"'),
        (SMALL, {"threshold": "high"}, "--threshold .*'high' is invalid. Expected a number"),
        (SMALL, {"command": "./absent"}, "cannot start ranksum"),
        ({"label": [1, 7] * 500_000, "score": [0.5] * 1_000_000}, {}, 'column "label", row 1'),
        ({"label": pa.array([], pa.int8())}, {}, "no rows"),
    ],
)
def test_errors_name_their_cause(data, options, message):
    with pytest.raises(ranksum.RanksumError, match=message):
        ranksum.evaluate(pa.table(data), **options)


def test_a_result_raises_for_its_gates():
    ranksum.evaluate(pa.table(SMALL), require="rocAuc>=0.75").raise_for_gates()
    failed = pickle.loads(pickle.dumps(ranksum.evaluate(pa.table(SMALL), require="rocAuc>0.75")))
    with pytest.raises(ranksum.GateError, match=r"rocAuc>0\.75 failed: the value is 0\.75"):
        failed.raise_for_gates()
    with pytest.raises(ranksum.GateError, match="no gate"):
        ranksum.evaluate(pa.table(SMALL)).raise_for_gates()


def test_a_result_gives_its_slices_as_a_table(ad_log):
    assert ranksum.evaluate(pa.table(SMALL), by="rows", metrics=["rocAuc"]).slices_table().to_pydict() == {
        "by_rows": ["a", "b", None],
        "rows": [2, 1, 1],
        "rocAuc": [1, None, None],
    }
    target = {"label": "clicked", "baseline": "old", "models": {"old": "preds.old", "new": "preds.new[1]"}}
    result = ranksum.check(ad_log, {"targets": {"click": target}}, by="country", unit="user", metrics=["rocAuc"])
    row, comparison = result.slices_table().to_pylist()[1], result["targets"]["click"]["new"]
    assert (row["country"], row["target"], row["model"], row["rows"]) == ("US", "click", "new", 3000)
    assert row["rocAuc_baseline"] == comparison["baseline"]["slices"][1]["metrics"]["rocAuc"]
    assert row["rocAuc_difference_low"] == comparison["slices"][1]["intervals"]["rocAuc"]["low"]


def test_a_result_shows_its_page():
    result = ranksum.evaluate(pa.table(SMALL), by="rows", include=["curves"], require="rocAuc>0.9")
    assert "ROC curve" in result.to_html()
    assert f'srcdoc="{html.escape(result.to_html())}"' in result._repr_html_()
    assert result.to_text().startswith("FAILED")
    assert result.to_markdown().startswith("### ❌ FAILED")


def test_output_stores_the_partial(tmp_path):
    result = ranksum.evaluate(pa.table(SMALL), output=tmp_path / "day.part")
    assert result["metrics"]["rocAuc"] == 0.75
    assert run_json("merge", tmp_path / "day.part") == result


def test_pip_installs_a_typed_package(tmp_path):
    # A copy, since pip builds in the folder that it is given.
    subprocess.run(["cp", "-r", ROOT / "python", tmp_path / "source"], check=True)
    flags = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, tmp_path / "source"], check=True)
    assert (tmp_path / "site/ranksum/py.typed").exists()
    program = f"import pyarrow, ranksum; print(ranksum.evaluate(pyarrow.table({SMALL}))['metrics']['rocAuc'])"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "site", text=True) == "0.75\n"


def test_the_notebook_recipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open("predictions.csv", "w") as file:
        subprocess.run([COMMAND[0], ROOT / "examples/predictions.mjs"], stdout=file, check=True)
    cell = ast.parse((ROOT / "docs/recipes.md").read_text().split("```python\n")[1].split("```")[0])
    # A notebook shows the value of a cell's last line.
    last, names = ast.Expression(cell.body.pop().value), {}
    exec(compile(cell, "recipe", "exec"), names)
    page = eval(compile(last, "recipe", "eval"), names)._repr_html_()
    assert "PASSED" in page and "ROC" in page
    assert sorted(names["slices"]["country"]) == ["BR", "DE", "JP", "US"]
