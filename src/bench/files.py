"""One plant's log in the forms that people have it, beside a peer, from small to large."""

from collections.abc import Callable
from functools import partial

import inputs
import polars as pl
from race import Race, measure, peer, same_last_prediction
from timing import FLUXFIT, LINE, fit, header, row

SIZES = (100_000, 2_000_000, 20_000_000)
SHEET_SIZES = (1_000, 100_000, 1_000_000)
US = "%m/%d/%Y %I:%M:%S %p"
AT = pl.col("at")
Commands = tuple[list[str], list[str]]


def regression(path: object, rows: str, *flags: str, formula: str = LINE) -> Commands:
    return fit(formula, str(path), *flags), peer("duckdb_regression", rows, str(path))


def keyed(rows: int) -> Commands:
    path = inputs.plant(rows, "plain")
    return fit(LINE, path, "--key=sensor"), peer("duckdb_fleet", path)


def weighted(rows: int) -> Commands:
    path = inputs.plant(rows, "plain")
    return fit(LINE, path, "--weight=w"), peer("duckdb_weighted", path)


def filtered(rows: int) -> Commands:
    return regression(
        inputs.plant(rows, "plain"),
        "read_csv(?) where site = 'roof'",
        "--where=site == 'roof'",
    )


def gaps(rows: int) -> Commands:
    gappy = pl.when(pl.int_range(rows).hash(1) % 20 > 0).then("y").alias("y")
    return regression(inputs.plant(rows, "gaps", gappy), "read_csv(?)")


def decimal_commas(rows: int) -> Commands:
    return regression(
        inputs.plant(rows, "commas", separator=";", decimal_comma=True),
        "read_csv(?, decimal_separator=',')",
    )


def us_dates(rows: int) -> Commands:
    return regression(
        inputs.plant(rows, "us", datetime_format=US),
        f"""(select epoch("at") as x, y from read_csv(?, timestampformat='{US}'))""",
        formula="y = a*at + b",
    )


def nested_json(rows: int) -> Commands:
    template = '{{"at":"{}","tags":{{"sensor":"{}"}},"fields":{{"x":{},"y":{}}}}}'
    path = inputs.plant_as_text(
        rows, "jsonl", template, AT.dt.strftime(inputs.ISO), "sensor", "x", "y"
    )
    return regression(
        path,
        "(select fields.* from read_json(?))",
        formula="fields.y = a*fields.x + b",
    )


def matched(pattern: str) -> str:
    """For DuckDB, which has no reader for these formats: the x and y in each line."""
    return f"""(select found.x::double as x, found.y::double as y from (
        select regexp_extract(line, '{pattern}', ['x', 'y']) as found
        from read_csv(?, columns={{'line': 'text'}}, delim='|', header=false)))"""


def labelled(rows: int) -> Commands:
    path = inputs.plant_as_text(rows, "txt", "x:{} y:{} w:{}", "x", "y", "w")
    return regression(path, matched("x:([^ ]+) y:([^ ]+)"))


def line_protocol(rows: int) -> Commands:
    path = inputs.plant_as_text(
        rows,
        "lp",
        "plant,sensor={} x={},y={} {}",
        "sensor",
        "x",
        "y",
        AT.dt.epoch("ns"),
    )
    return regression(path, matched("x=([^,]+),y=([^ ]+)"))


def predicted(rows: int) -> Commands:
    saved = inputs.saved_result("line", fit(LINE, inputs.line(1000)))
    path = inputs.plant(rows, "plain")
    ours = [FLUXFIT, "predict", str(saved), str(path)]
    return ours, peer("duckdb_predict", saved, path)


def workbook(rows: int) -> Commands:
    path = inputs.workbook(rows)
    return fit(LINE, path), peer("pandas_workbook", path)


FORMS: dict[str, Callable[[int], Commands]] = {
    "`--key`, 50 sensors": keyed,
    "`--weight`": weighted,
    "`--where` on text": filtered,
    "One y in 20 is missing": gaps,
    "Semicolons and decimal commas": decimal_commas,
    "y against US dates with AM and PM": us_dates,
    "Nested JSON": nested_json,
    "Labelled lines": labelled,
    "Line protocol": line_protocol,
    "`predict`": predicted,
}


def cell(work: str, beside: str, form: Callable[[int], Commands], rows: int) -> str:
    race = Race(work, beside, 2, *form(rows), tolerance=1e-6)
    if form is predicted:
        race.check = same_last_prediction
    ours, theirs = measure(race)
    return f"{ours:.2f} s, {theirs / ours:.2f}x"


def table(
    beside: str,
    forms: dict[str, Callable[[int], Commands]],
    sizes: tuple[int, ...],
    only: str,
) -> None:
    header(f"Beside {beside}", *(f"{rows:,} rows" for rows in sizes))
    for work, form in forms.items():
        if only in work:
            row(work, *map(partial(cell, work, beside, form), sizes))


def main(only: str) -> None:
    table("DuckDB", FORMS, SIZES, only)
    table("pandas with calamine", {"A workbook": workbook}, SHEET_SIZES, only)
