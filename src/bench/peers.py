"""Fits files with one peer, as its own process: peers.py PEER ARGUMENT...

It prints the parameters as JSON, by key, or else a line for each row. Each peer imports only what it needs,
since start-up is part of its time.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

Answer = dict[str, dict[str, float]]


def duckdb_regression(rows: str, *paths: str) -> Answer:
    import duckdb

    query = f"select regr_slope(y, x), regr_intercept(y, x) from {rows}"
    ((a, b),) = duckdb.execute(query, paths).fetchall()
    return {"": {"a": a, "b": b}}


def duckdb_line(path: str) -> Answer:
    return duckdb_regression("read_csv(?)", path)


def duckdb_json(path: str) -> Answer:
    return duckdb_regression("read_json(?)", path)


def duckdb_log(path: str) -> Answer:
    return duckdb_regression("(select epoch(time) as x, y from read_csv(?))", path)


def duckdb_running(path: str, preceding: str = "unbounded") -> None:
    """Prints a line of JSON for each row, with the fit of the rows up to it."""
    import duckdb

    query = f"""copy (
        select regr_count(y, x) over so_far as n, regr_slope(y, x) over so_far as a,
            regr_intercept(y, x) over so_far as b
        from read_csv(?) window so_far as (rows between {preceding} preceding and current row)
    ) to '/dev/stdout' (format json)"""
    duckdb.execute(query, [path])


def duckdb_rolling(path: str) -> None:
    duckdb_running(path, "999")


def duckdb_join(sensor: str, reference: str) -> Answer:
    rows = 'read_csv(?) asof join read_csv(?) using ("at")'
    return duckdb_regression(rows, reference, sensor)


def duckdb_average(sensor: str, reference: str) -> Answer:
    means = '(select epoch("at")::bigint // 60 as span, avg({0}) as {0} from read_csv(?) group by span)'
    rows = f"{means.format('x')} join {means.format('y')} using (span)"
    return duckdb_regression(rows, sensor, reference)


def duckdb_fleet(path: str) -> Answer:
    import duckdb

    query = "select sensor, regr_slope(y, x), regr_intercept(y, x) from read_csv(?) group by sensor"
    return {
        key: {"a": a, "b": b} for key, a, b in duckdb.execute(query, [path]).fetchall()
    }


def duckdb_weighted(path: str) -> Answer:
    import duckdb

    query = """select (w*xy - x*y) / (w*xx - x*x) as a, (y - a*x) / w from (
        select sum(w) as w, sum(w*x) as x, sum(w*y) as y, sum(w*x*x) as xx, sum(w*x*y) as xy from read_csv(?))"""
    ((a, b),) = duckdb.execute(query, [path]).fetchall()
    return {"": {"a": a, "b": b}}


def duckdb_predict(saved: str, path: str) -> None:
    """Prints each row with its prediction and a 95% interval."""
    import duckdb

    with open(saved) as file:
        result = json.load(file)
    (aa, ab), (_, bb) = result["covariance"]
    query = """copy (
        select * exclude margin, predicted - margin as low, predicted + margin as high from (
            select *, ?*x + ? as predicted, 1.96 * sqrt(?*x*x + ?*x + ?) as margin from read_csv(?))
    ) to '/dev/stdout'"""
    variance = [aa, 2 * ab, bb + result["rmse"] ** 2]
    duckdb.execute(query, [*result["params"].values(), *variance, path])


def pandas_workbook(path: str) -> Answer:
    import numpy as np
    import pandas as pd

    frame = pd.read_excel(path, engine="calamine")
    a, b = np.polyfit(frame["x"], frame["y"], 1)
    return {"": {"a": a, "b": b}}


def numpy_prometheus(address: str, first: str, last: str) -> Answer:
    """A line against time for each series, from one range query."""
    from urllib.request import urlopen

    import numpy as np

    query = f"query=level&start={first}&end={last}&step=60"
    with urlopen(f"http://{address}/api/v1/query_range?{query}") as response:
        found = json.load(response)["data"]["result"]
    answer = {}
    for series in found:
        time, y = np.array(series["values"], dtype=float).T
        a, b = np.polyfit(time - time[0], y, 1)
        answer[series["metric"]["sensor"]] = {"a": a, "b": b}
    return answer


def vowpal_wabbit(path: str) -> Answer:
    from vowpalwabbit import Workspace

    model = Workspace(arg_list=["--quiet", "--data", path])
    b = model.predict("| x:0")
    a = (model.predict("| x:10") - b) / 10
    model.finish()
    return {"": {"a": a, "b": b}}


def polars_lstsq(path: str) -> Answer:
    import numpy as np
    import polars as pl

    frame = pl.read_csv(path)
    design = frame.drop("y").with_columns(intercept=1.0)
    solution = np.linalg.lstsq(design.to_numpy(), frame["y"].to_numpy())[0]
    return {"": dict(zip(design.columns, solution.tolist(), strict=True))}


def curve_fit(path: str, curve: Callable[..., Any], names: str) -> Answer:
    import pandas as pd
    from scipy import optimize

    x, y = pd.read_csv(path).to_numpy().T
    return {
        "": dict(zip(names, optimize.curve_fit(curve, x, y)[0].tolist(), strict=True))
    }


def pandas_line(path: str) -> Answer:
    return curve_fit(path, lambda x, a, b: a * x + b, "ab")


def pandas_decay(path: str) -> Answer:
    import numpy as np

    return curve_fit(path, lambda t, a, k, c: a * np.exp(-k * t) + c, "akc")


def pandas_decays(path: str) -> Answer:
    import numpy as np
    import pandas as pd
    from scipy import optimize

    def curve(t: Any, a: float, k: float, c: float) -> Any:
        return a * np.exp(-k * t) + c

    answer = {}
    for key, rows in pd.read_csv(path).groupby("sensor"):
        found = optimize.curve_fit(curve, rows["t"].to_numpy(), rows["y"].to_numpy())[0]
        answer[str(key)] = dict(zip("akc", found.tolist(), strict=True))
    return answer


if __name__ == "__main__":
    fitted = globals()[sys.argv[1]](*sys.argv[2:])
    if fitted:
        json.dump(fitted, sys.stdout)
