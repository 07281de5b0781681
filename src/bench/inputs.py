"""Generates the benchmarks' input files, once, under target/bench/data."""

import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "target" / "bench" / "data"
ISO = "%Y-%m-%dT%H:%M:%SZ"


def cached(name: str, write: Callable[[Path], object]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(name + ".part")
        write(partial)
        partial.rename(path)
    return path


def csv(name: str, make: Callable[[], pl.DataFrame]) -> Path:
    return cached(name + ".csv", lambda path: make().write_csv(path, float_precision=4))


def line_frame(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    x = random.uniform(0, 100, rows).round(4)
    return pl.DataFrame(
        {"x": x, "y": (0.5 * x + 2 + random.normal(0, 3, rows)).round(4)}
    )


def line(rows: int) -> Path:
    return csv(f"line-{rows}", lambda: line_frame(rows))


def as_text(
    name: str,
    make: Callable[[], pl.DataFrame],
    template: str,
    columns: Iterable[str | pl.Expr],
) -> Path:
    """Each row is written by a template that takes these columns in order."""
    return cached(
        name,
        lambda path: (
            make()
            .select(pl.format(template, *columns))
            .write_csv(path, include_header=False, quote_style="never")
        ),
    )


def line_as_text(rows: int, suffix: str, template: str, order: str = "xy") -> Path:
    return as_text(f"line-{rows}.{suffix}", lambda: line_frame(rows), template, order)


def timed_line(rows: int, name: str, spelling: str) -> Path:
    """A row each second, with a weight."""
    seconds = pl.int_range(rows) + 1_799_900_000
    at = pl.from_epoch(seconds, "s").dt.strftime(spelling)
    return csv(
        f"{name}-{rows}",
        lambda: line_frame(rows).with_columns(at=at, w=1 + seconds % 3),
    )


def apart(rows: int) -> tuple[Path, Path]:
    """A sensor's x each second, and its reference's y every ten."""
    together = timed_line(rows, "iso", ISO)
    return (
        csv(f"sensor-{rows}", lambda: pl.read_csv(together, columns=["at", "x"])),
        csv(
            f"reference-{rows}",
            lambda: pl.read_csv(together, columns=["at", "y"]).gather_every(10),
        ),
    )


def long_table(rows: int) -> Path:
    """So many readings of x and y in turn, each in a row of its own."""
    return csv(
        f"long-{rows}",
        lambda: (
            pl.read_csv(timed_line(rows, "iso", ISO), n_rows=rows // 2)
            .unpivot(["x", "y"], index="at", variable_name="name")
            .sort("at", maintain_order=True)
        ),
    )


def fleet(rows: int, keys: int) -> Path:
    def make() -> pl.DataFrame:
        key = pl.Series(np.random.default_rng(2).integers(0, keys, rows))
        return line_frame(rows).select(
            sensor="s" + key.cast(pl.String),
            x="x",
            y=pl.col("y") + key / keys * pl.col("x"),
        )

    return csv(f"fleet-{rows}-{keys}", make)


def wide(rows: int, inputs: int) -> Path:
    def make() -> pl.DataFrame:
        random = np.random.default_rng(3)
        x = random.normal(0, 1, (rows, inputs))
        y = x @ random.uniform(1, 2, inputs) + 2 + random.normal(0, 1, rows)
        return pl.DataFrame(x, schema=[f"x{j}" for j in range(inputs)]).with_columns(
            y=y
        )

    return csv(f"wide-{rows}-{inputs}", make)


def decay(rows: int) -> Path:
    def make() -> pl.DataFrame:
        t = np.linspace(0, 10, rows)
        noise = np.random.default_rng(4).normal(0, 0.05, rows)
        return pl.DataFrame({"t": t, "y": 5 * np.exp(-0.3 * t) + 1 + noise})

    return csv(f"decay-{rows}", make)


def decays(keys: int, rows: int) -> Path:
    """Each key has its own curve, and they report in turn."""

    def make() -> pl.DataFrame:
        random = np.random.default_rng(5)
        key = np.tile(np.arange(keys), rows)
        t = np.repeat(np.linspace(0, 10, rows), keys).round(4)
        a, k, c = (
            random.uniform(low, high, keys)[key]
            for low, high in ((2, 8), (0.2, 1.5), (0, 2))
        )
        y = a * np.exp(-k * t) + c + random.normal(0, 0.05, len(t))
        sensor = "s" + pl.Series(key).cast(pl.String)
        return pl.DataFrame({"sensor": sensor, "t": t, "y": y})

    return csv(f"decays-{keys}-{rows}", make)


def log(rows: int) -> Path:
    """A row each second, with a text column and numbers that the fit does not use."""

    def make() -> pl.DataFrame:
        random = np.random.default_rng(6)
        second = np.arange(rows)
        states = pl.Series(["ok", "warming up", "door open", "idle"])
        return pl.DataFrame(
            {
                "time": pl.from_epoch(pl.Series(second + 1_780_000_000), "s"),
                "state": states.gather(random.integers(0, len(states), rows)),
                "y": 20 + 1e-6 * second + random.normal(0, 0.5, rows),
                "humidity": random.uniform(30, 70, rows),
                "pressure": random.normal(1013, 5, rows),
            }
        ).with_columns(pl.col("time").dt.strftime(ISO))

    return csv(f"log-{rows}", make)


def saved_result(name: str, command: list[str]) -> Path:
    return cached(
        f"{name}.json", lambda path: path.write_bytes(subprocess.check_output(command))
    )


def line_as_json(rows: int) -> Path:
    return line_as_text(rows, "jsonl", '{{"x":{},"y":{}}}')


def plant_frame(rows: int) -> pl.DataFrame:
    """Fifty sensors at two sites report in turn, five a second."""
    place = pl.int_range(rows)
    sensor = place % 50
    return line_frame(rows).select(
        at=pl.from_epoch(place // 5 + 1_768_300_000, "s"),
        sensor="probe-" + sensor.cast(pl.String),
        site=pl.when(sensor % 3 == 0).then(pl.lit("roof")).otherwise(pl.lit("cellar")),
        x="x",
        y="y",
        w=1 + place % 3,
    )


def plant(rows: int, name: str, *changes: pl.Expr, **spelling: Any) -> Path:
    """That plant's log, with some columns changed and in a spelling of Polars' write_csv."""
    return cached(
        f"plant-{name}-{rows}.csv",
        lambda path: (
            plant_frame(rows)
            .with_columns(changes)
            .write_csv(path, float_precision=4, **{"datetime_format": ISO, **spelling})
        ),
    )


def plant_as_text(
    rows: int, suffix: str, template: str, *columns: str | pl.Expr
) -> Path:
    return as_text(
        f"plant-{rows}.{suffix}", lambda: plant_frame(rows), template, columns
    )


def workbook(rows: int) -> Path:
    return cached(
        f"plant-{rows}.xlsx", lambda path: plant_frame(rows).write_excel(path)
    )
