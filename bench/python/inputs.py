"""inputs.py FOLDER ROWS NAME...: writes the benchmarks' input files, from a fixed seed. Every size scales with ROWS.

A name is that of a function below, and an ending that gives the format. Where a suite has no peer to check its result,
the function also gives the right values, which are stored as NAME.json. For the ending "folder", it writes the files itself.
"""

import gzip
import json
import os
import shutil
import sys

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from polars_metrics import AUC, group_auc_sums

ROWS_PER_USER = 20
QUOTED = {"quote_style": "non_numeric", "line_terminator": "\r\n"}
COUNTRIES = [first + second for first in "ABCDE" for second in "KLMNOPQRST"]


def sigmoid(logits):
    return 1 / (1 + np.exp(-logits))


def skewed(count, rows):
    """Numbers below `count`, of which the small ones are common."""
    return (count * rng.random(rows) ** 2).astype(np.int64)


def pick(values, rows):
    return pl.Series(values).gather(skewed(len(values), rows))


def hex_ids(count):
    return pl.Series(np.frombuffer(rng.bytes(16 * count).hex().encode(), "S32")).cast(pl.String)


def outcomes(logits):
    return (rng.random(len(logits)) < sigmoid(logits)).astype(np.int8)


def model(logits, noise, width=np.float32):
    return sigmoid(logits + rng.normal(0, noise, len(logits))).astype(width)


def scored(rows, **columns):
    logits = rng.normal(0, 1.5, rows)
    return pl.DataFrame({"label": outcomes(logits), "score": model(logits, 0.5), **columns})


def impressions(rows, width):
    """A day of an ad log in ten columns, and each row's true logit. Some users are far more active than others."""
    users = rows // ROWS_PER_USER
    user = skewed(users, rows)
    logits = rng.normal(-3, 0.7, users)[user] + rng.normal(0, 0.8, rows)
    return logits, pl.DataFrame({
        "request": rng.integers(0, 2**62, rows),
        "time": pl.Series(1_790_000_000_000 + np.sort(rng.integers(0, 86_400_000, rows))).cast(pl.Datetime("ms")),
        "user": hex_ids(users).gather(user),
        "country": pick(COUNTRIES, rows),
        "device": pick(["android", "ios", "web", "tv"], rows),
        "campaign": rng.integers(0, 1000, rows, np.int32),
        "price": rng.lognormal(0, 1, rows).round(2),
        "label": outcomes(logits),
        "old": model(logits, 0.55, width),
        "score": model(logits, 0.5, width),
    })


def day(rows):
    return impressions(rows, np.float32)[1]


def segments(rows):
    """Twelve columns to search, and a new model that is noise in one segment of three of them."""
    logits, frame = impressions(rows, np.float32)
    sizes = {"device": 4, "app": 12, "surface": 6, "network": 5, "language": 20, "plan": 3, "browser": 8, "placement": 15}
    words = {name: pick([f"{name}_{n}" for n in range(size)], rows) for name, size in sizes.items()}
    frame = frame.with_columns(**words, age=18 + skewed(60, rows), hour=rng.integers(0, 24, rows, np.int8))
    broken = (pl.col("device") == "device_0") & (pl.col("app") == "app_1") & (pl.col("surface") == "surface_0")
    return frame.with_columns(score=pl.when(broken).then(pl.Series(model(rng.permutation(logits), 0.5))).otherwise("score"))


def other(rows):
    """The day as another team would log it: UUIDs, f64, 64-bit labels, free text, and the columns in another order."""
    parts = [pl.col("user").str.slice(start, length) for start, length in [(0, 8), (8, 4), (12, 4), (16, 4), (20, 12)]]
    titles = pick([f'The "{word}" sale, day {n}' for word in ["spring", "große", "final"] for n in range(300)], rows)
    frame = impressions(rows, np.float64)[1]
    frame = frame.with_columns(pl.col("label").cast(pl.Int64), user=pl.concat_str(parts, separator="-"), title=titles)
    return frame.select("score", "title", "campaign", "time", "old", "label", "request", "price", "country", "user")


def models(rows):
    """The day with three models for each of two targets."""
    logits, frame = impressions(rows, np.float32)
    buying = logits + rng.normal(-1, 0.5, rows)
    scores = {f"bought_{name}": model(buying, noise) for name, noise in [("old", 0.55), ("score", 0.5), ("wide", 0.45)]}
    return frame.with_columns(wide=model(logits, 0.45), bought=outcomes(buying), **scores)


def with_ids(rows):
    return scored(rows, id=rng.permutation(rows) * np.int64(0x5851F42D4C957F2D))


def predictions(rows):
    return with_ids(rows).select("id", "score")


def labels(rows):
    return with_ids(rows).select("id", "label")[rng.permutation(rows)]


def users(rows):
    """Ten days of rows, and half as many text ids as a day has rows."""
    count, days = rows // 2, []
    tastes = rng.normal(-2, 0.7, count)
    for _ in range(10):
        user = skewed(count, rows)
        logits = tastes[user] + rng.normal(0, 0.8, rows)
        days.append(pl.DataFrame({"user": user.astype(np.int32), "label": outcomes(logits), "score": model(logits, 0.5)}))
    frame = pl.concat(days)
    weighted, counted = np.sum([group_auc_sums(frame.filter(pl.col("user") % 10 == part)) for part in range(10)], axis=0)
    expected.update(groupAuc=weighted / counted)
    ids = hex_ids(count)
    return (each.with_columns(user=ids.gather(each["user"])) for each in days)


def with_auc(frame):
    expected.update(rocAuc=frame.select(AUC).item())
    return frame


def slices(rows):
    return with_auc(scored(rows // 2, shop=rng.integers(0, rows // 100, rows // 2, np.int32)))


def stamped(rows):
    times = 1_790_000_000_000 + np.sort(rng.integers(0, 86_400_000, rows))
    return with_auc(scored(rows, time=pl.Series(times).cast(pl.Datetime("ms"))))


def long_keys(rows):
    count = rows * 7 // 100
    keys = hex_ids(count).str.pad_start(1000, "x")
    return with_auc(scored(2 * count, user=keys.gather(rng.permutation(2 * count) // 2)))


def one_piece(rows):
    return with_auc(scored(4 * rows))


def many_by(rows):
    values = rows * 9 // 1000
    return with_auc(scored(2 * values, **{f"by{n}": rng.permutation(2 * values) // 2 for n in range(20)}))


def classified(rows, classes):
    """Labels, and a matrix of probabilities."""
    label, logits = rng.integers(0, classes, rows), rng.normal(0, 1, (rows, classes))
    logits[np.arange(rows), label] += 4
    matrix = (np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)).astype(np.float32)
    expected.update(accuracy=np.mean(matrix.argmax(axis=1) == label))
    return label, matrix


def class_lists(rows):
    count = rows // 2500
    label, matrix = classified(count, 1000)
    numbers = np.arange(count)
    return pl.DataFrame({"label": label, "score": matrix, "pair": numbers // 2, "shop": numbers % 100})


def class_columns(cells, classes):
    label, matrix = classified(cells // classes, classes)
    return pl.DataFrame({"label": label, **{f"p{n}": matrix[:, n] for n in range(classes)}})


def classes_1000(rows):
    return class_columns(2 * rows, 1000)


def classes_10000(rows):
    return class_columns(2 * rows, 10_000)


def everyday(frame, write_parquet, csv_style, arrow_codec, rows_per_file):
    """The inputs of the everyday jobs: one day in each form that teams keep it in. Gives what writes them to a folder."""
    rows = len(frame)
    midnight = 1_790_035_200_000
    typical = rng.normal(3, 0.3, rows)
    frame = frame.with_columns(
        time=pl.Series(midnight + np.sort(rng.integers(0, 86_400_000, rows))).cast(pl.Datetime("ms")),
        # A small run has fewer ads, so that it is quick.
        ad=rng.integers(0, min(50_000, rows // 6), rows, np.int32),
        seconds=pl.Series(rng.lognormal(typical, 0.8)).cast(frame["score"].dtype),
        guess=pl.Series(rng.lognormal(typical, 0.3)).cast(frame["score"].dtype),
    )
    half = frame.head(rows // 2)
    label, matrix = classified(rows // 5, 10)
    tables = {"day": frame, "classes": pl.DataFrame({"label": label, "score": pl.Series(matrix).arr.to_list()})}
    for key, keyed in {"integer": half, "text": half.with_columns(request=pl.format("r{}", "request"))}.items():
        tables[f"{key}-scores"] = keyed.select("request", "score")
        tables[f"{key}-labels"] = keyed.select("request", "label")[rng.permutation(len(half))]
    tables.update({f"many/{n:05}": part for n, part in enumerate(half.iter_slices(rows_per_file))})
    names, truth = pl.Series([f"class_{n}" for n in range(10)]), rng.integers(0, 10, rows)
    predicted = np.where(rng.random(rows) < 0.7, truth, rng.integers(0, 10, rows))
    words = pl.DataFrame({"label": names.gather(truth), "predicted": names.gather(predicted)})
    expected.clear()

    def write_to(folder):
        os.makedirs(f"{folder}/many", exist_ok=True)
        for name, table in tables.items():
            write_parquet(table, f"{folder}/{name}.parquet")
        frame.write_ipc(f"{folder}/day.arrow", compression=arrow_codec)
        words.write_csv(f"{folder}/words.csv", **csv_style)
        half.write_csv(f"{folder}/half.csv", **csv_style)
        half.write_ndjson(f"{folder}/half.jsonl")
        with open(f"{folder}/half.csv", "rb") as plain, gzip.open(f"{folder}/half.csv.gz", "wb", 1) as packed:
            shutil.copyfileobj(plain, packed)

    return write_to


def everyday_day(rows):
    """As polars writes it, with up to 2,000 small files."""
    return everyday(day(rows), pl.DataFrame.write_parquet, {}, "lz4", max(75, rows // 4000))


def everyday_other(rows):
    """As pyarrow writes it, with other codecs, longer row groups, quotes, fewer small files and some nulls."""
    frame = other(rows).with_columns(device=pick(["android", "ios", "web", None], rows))
    return everyday(frame, lambda table, path: write_with_pyarrow(table, path, None), QUOTED, "zstd", rows // 1000)


def shop(rows):
    """A shop's searches, with a column for every feature. No other suite reads them, and nothing is tuned to them."""
    logits = rng.normal(-1.5, 1.2, rows)
    kind, kinds = classified(rows, 5)
    typical = rng.normal(3, 0.5, rows)
    names = pl.Series(["books", "food", "garden", "toys", "shoes"])
    views = rng.integers(1, 20, rows)
    return pl.DataFrame({
        "bought": outcomes(logits),
        "p": model(logits, 0.6, np.float64).round(6).clip(1e-6, 1 - 1e-6),
        "before": model(logits, 0.7, np.float64),
        "w": rng.lognormal(0, 0.5, rows),
        "search": np.arange(rows, dtype=np.int32) // 25,
        "grade": np.digitize(logits + rng.normal(0, 1, rows), [0, 1, 2]).astype(np.int8),
        "customer": pick([f"c{n}" for n in range(max(50, rows // 40))], rows),
        "town": pick([f"town {n}" for n in range(200)], rows),
        "channel": pick(["app", "web", "mail"], rows),
        "age": rng.integers(16, 90, rows, np.int32),
        "spent": rng.lognormal(typical, 0.6).round(2) + 0.01,
        "expected": rng.lognormal(typical, 0.2),
        "kind": kind,
        "kinds": pl.Series(kinds).arr.to_list(),
        "aisle": names.gather(kind),
        "guess": names.gather(kinds.argmax(axis=1)),
        "views": views.astype(np.int32),
        "clicks": rng.binomial(views, sigmoid(logits)).astype(np.int32),
    })


def shop_sample(_rows):
    return shop(1000)


def write_with_pyarrow(frames, path, rows_per_group):
    writer = None
    for frame in [frames] if isinstance(frames, pl.DataFrame) else frames:
        table = frame.to_arrow()
        writer = writer or pq.ParquetWriter(path, table.schema)
        writer.write_table(table, row_group_size=rows_per_group)
    writer.close()


def write(data, stem, ending, path):
    if ending == "folder":
        data(path)
    elif ending == "csv":
        data.write_csv(path, **(QUOTED if stem == "other" else {}))
    elif ending == "jsonl":
        data.head(len(data) // 4).write_ndjson(path)
    elif ending == "zstd.parquet":
        data.write_parquet(path)
    elif ending == "parquet":
        write_with_pyarrow(data, path, len(data) if stem == "one_piece" else None)
    elif ending == "arrow":
        table = data.to_arrow().combine_chunks()
        with pa.ipc.new_file(path, table.schema) as writer:
            writer.write_table(table)


folder, size, *names = sys.argv[1:]
for name in names:
    rng, expected = np.random.default_rng(11), {}
    stem, ending = name.split(".", 1)
    path = os.path.join(folder, name)
    # A file has its name only once it is whole.
    write(globals()[stem](int(size)), stem, ending, f"{path}.unfinished")
    if expected:
        with open(f"{path}.json", "w") as file:
            json.dump(expected, file)
    os.rename(f"{path}.unfinished", path)
print(json.dumps(names))
