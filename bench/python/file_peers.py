"""file_peers.py polars|duckdb JOB FILE...: runs a job of bench/harness/jobs.mjs, or polars' `join`.

Prints its values, its peak memory and its milliseconds as JSON. Start-up and imports are not timed.
"""

import json
import resource
import sys
import time

KEYS = {"plain": [], "sliced": ["country", "campaign"], "groups": ["user"]}


def polars_peer():
    import polars as pl
    from polars_metrics import AUC, LOG_LOSS, group_auc_sums

    def scan(path):
        return {"csv": pl.scan_csv, "jsonl": pl.scan_ndjson, "parquet": pl.scan_parquet}[path.split(".")[-1]](path)

    def run(job, path, labels=None):
        if job == "join":
            return scan(path).join(scan(labels), on="id", how="left").select(AUC).collect().row(0)
        frame = scan(path).select(pl.col("label").cast(pl.Float64), "score", *KEYS[job]).collect()
        if job == "groups":
            weighted, rows = group_auc_sums(frame)
            return [frame.select(AUC).item(), weighted / rows]
        values = frame.select(AUC, LOG_LOSS).row(0)
        if job == "sliced":
            slices = pl.concat(frame.group_by(key).agg(AUC, LOG_LOSS).drop(key) for key in KEYS[job])
            values += slices.fill_nan(0).sum().row(0)
        return values

    return run, f"polars {pl.__version__}"


def duckdb_peer():
    import duckdb

    duckdb.sql("set enable_progress_bar = false")

    def one(query):
        return duckdb.sql(query).fetchone()[0]

    def aucs(key):
        return f"""(
            with bins as (select {key} as key, score, sum(label)::double as positives, sum(1 - label)::double as negatives
                          from rows group by all),
                 steps as (select *, sum(negatives) over (partition by key order by score rows unbounded preceding) as seen
                           from bins)
            select sum(positives * (seen - negatives / 2)) / nullif(sum(positives) * sum(negatives), 0) as auc,
                   sum(positives + negatives) as size
            from steps group by key)"""

    def losses(key):
        return f"(select {key} as key, -avg(ln(if(label = 1, score::double, 1 - score::double))) as loss from rows group by all)"

    def run(job, path):
        quoted = path.replace("'", "''")
        duckdb.sql(f"create table rows as select {', '.join(['label', 'score', *KEYS[job]])} from '{quoted}'")
        auc = one(f"select auc from {aucs(0)}")
        if job == "groups":
            return [auc, one(f"select sum(auc * size) / sum(size) from {aucs('user')} where auc is not null")]
        values = [auc, one(f"select loss from {losses(0)}")]
        if job == "sliced":
            values.append(sum(one(f"select sum(auc) from {aucs(key)}") for key in KEYS[job]))
            values.append(sum(one(f"select sum(loss) from {losses(key)}") for key in KEYS[job]))
        return values

    return run, f"DuckDB {duckdb.__version__}"


peer, version = {"polars": polars_peer, "duckdb": duckdb_peer}[sys.argv[1]]()
started = time.perf_counter()
values = peer(*sys.argv[2:])
ms = 1000 * (time.perf_counter() - started)
# macOS counts in bytes, Linux in KiB.
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"ms": ms, "values": values, "peak": peak, "version": version}))
