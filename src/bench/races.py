"""The workloads that have a speed target, whole process."""

import os
from collections.abc import Iterator

import inputs
from race import Race, measure, peer, same_last_step
from timing import DECAY, LINE, fit, header, row


def races() -> Iterator[Race]:
    path = inputs.line(50_000_000)
    yield Race(
        "A line, 50 million rows, -Xmx128m",
        "DuckDB regr_slope",
        2,
        fit(LINE, path),
        peer("duckdb_line", path),
        "-Xmx128m",
    )

    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    examples = inputs.line_as_text(10_000_000, "vw", "{} | x:{}", "yx")
    # One pass of stochastic descent ends near the answer, not on it.
    yield Race(
        "A line, 10 million rows",
        "Vowpal Wabbit on one core",
        10,
        fit(LINE, inputs.line(10_000_000)),
        pinned + peer("vowpal_wabbit", examples),
        tolerance=0.05,
    )

    for keys, millions, goal in ((10_000, 25, 1.5), (100_000, 2, 2)):
        path = inputs.fleet(millions * 1_000_000, keys)
        yield Race(
            f"{keys:,} keys, {millions} million rows",
            "DuckDB GROUP BY",
            goal,
            fit(LINE, path, "--key=sensor"),
            peer("duckdb_fleet", path),
        )

    for work, target, path in (
        ("20 inputs, 5 million rows", 3, inputs.wide(5_000_000, 20)),
        ("1,000 inputs, 20,000 rows", 1, inputs.wide(20_000, 1000)),
    ):
        yield Race(
            work,
            "polars with numpy lstsq",
            target,
            fit("y ~ .", path),
            peer("polars_lstsq", path),
        )

    path = inputs.decay(5_000_000)
    yield Race(
        "Exponential decay, 5 million rows, no start",
        "pandas with curve_fit",
        4,
        fit(DECAY, path),
        peer("pandas_decay", path),
        tolerance=1e-6,
    )

    path = inputs.decays(5_000, 200)
    yield Race(
        "A decay for each of 5,000 keys, 200 rows each",
        "pandas with curve_fit for each key",
        2,
        fit(DECAY, path, "--key=sensor"),
        peer("pandas_decays", path),
        tolerance=1e-5,
        slack=1e-6,
    )

    path = inputs.line_as_json(30_000_000)
    yield Race(
        "JSON Lines, 30 million rows",
        "DuckDB regr_slope",
        1,
        fit(LINE, path),
        peer("duckdb_json", path),
    )

    path = inputs.log(10_000_000)
    yield Race(
        "A log of 10 million rows, y against ISO time",
        "DuckDB regr_slope",
        1.5,
        fit("y = a*time + b", path),
        peer("duckdb_log", path),
    )

    path = inputs.line(3_000_000)
    for flags, name, goal in (
        ([], "running", 1.5),
        (["--window=1000"], "rolling", 2),
    ):
        yield Race(
            f"`{' '.join(['--emit=step', *flags])}`, 3 million rows",
            f"DuckDB's {name} regr_slope, as JSON",
            goal,
            fit(LINE, path, "--emit=step", *flags),
            peer(f"duckdb_{name}", path),
            check=same_last_step,
        )

    sensor, reference = inputs.apart(5_000_000)
    for name, span, beside in (
        ("join", "5s", "DuckDB ASOF JOIN"),
        ("average", "1m", "DuckDB GROUP BY and JOIN"),
    ):
        yield Race(
            f"`--{name}` of two files, 5.5 million rows",
            beside,
            2,
            fit(LINE, sensor, str(reference), f"--{name}={span}"),
            peer(f"duckdb_{name}", sensor, reference),
        )

    path = inputs.line(100)
    yield Race(
        "A line, 100 rows",
        "pandas with curve_fit",
        2.5,
        fit(LINE, path),
        peer("pandas_line", path),
        tolerance=1e-6,
    )


def main(only: str) -> None:
    header("Work, whole process", "Beside", "fluxfit", "Peer", "Ratio", "Target")
    for race in races():
        if only not in race.work:
            continue
        ours, theirs = measure(race)
        row(
            race.work,
            race.beside,
            f"{ours:.2f} s",
            f"{theirs:.2f} s",
            f"{theirs / ours:.2f}x",
            f"{race.target:g}x",
        )
