"""Times each feature through the command line, at a usual size and at ten times that."""

import gzip
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

import inputs
from timing import DECAY, FLUXFIT, LINE, fit, header, row, timed

SIZES = (500_000, 5_000_000)
RULES = (
    "gd coordinate normalized steepest momentum nesterov adagrad rmsprop adadelta adam"
)
Timer = Callable[[], float]


def command(words: list[str]) -> Timer:
    return lambda: timed(words, keep=False)[0]


def with_state(words: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return timed([*words, f"--state={folder}"])[0]


def with_report(words: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return timed([*words, f"--report={folder}/fit.html"])[0]


def until_result(words: list[str]) -> float:
    """For a process that stays up after its source has ended."""
    began = time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        if not (process.stdout and process.stdout.readline()):
            raise RuntimeError(f"{words} gave no result")
        seconds = time.perf_counter() - began
        process.send_signal(signal.SIGTERM)
    return seconds


def features(rows: int) -> Iterator[tuple[str, Timer]]:
    line = inputs.line(rows)
    yield "A line from CSV", command(fit(LINE, line))
    yield (
        "Standard input",
        command(
            [
                "sh",
                "-c",
                shlex.join(["cat", str(line)]) + " | " + shlex.join(fit(LINE, "-")),
            ]
        ),
    )
    packed = inputs.cached(
        f"{line.name}.gz",
        lambda path: path.write_bytes(gzip.compress(line.read_bytes(), 4)),
    )
    yield "gzip", command(fit(LINE, packed))
    yield "JSON Lines", command(fit(LINE, inputs.line_as_json(rows)))
    yield (
        "Line protocol",
        command(
            fit(
                LINE,
                inputs.line_as_text(
                    rows, "lp", "bench,site=a x={},y={} 1800000000000000000"
                ),
            )
        ),
    )
    iso = inputs.timed_line(rows, "iso", inputs.ISO)
    yield "ISO timestamps", command(fit("y = a*x + b*at + c", iso))
    yield (
        "Day-first dates",
        command(
            fit(
                "y = a*x + b*at + c",
                inputs.timed_line(rows, "dates", "%d/%m/%Y %H:%M:%S"),
            )
        ),
    )
    for flags in (
        "--weight w",
        "--window 1h",
        "--half-life 1h",
        "--every 1h",
        "--runs gap:1h",
        "--sigma 3",
        "--derive zero=-b/a --reach 100",
    ):
        yield f"`{flags}`", command(fit(LINE, iso, *flags.split()))
    yield "`lag(x, 90s)`", command(fit("y = a*x + b*lag(x, 90s) + c", iso))
    yield (
        "`compare` of three formulas",
        command([FLUXFIT, "compare", str(line), LINE, "y = a*x", "y ~ x + x^2"]),
    )
    for flags in (
        "--where x>10",
        "--window 1000",
        "--half-life 1000",
        "--half-life auto",
        "--bounds a=0..0.4 --l1 0.1",
        *(f"--loss {loss}" for loss in ("huber", "cauchy", "mae", "quantile:0.9")),
        *(f"--optimizer {rule}" for rule in RULES.split()),
        "--optimizer adam --minibatch 32",
        "--emit anomaly,change",
        "--emit step",
        "--emit prediction",
        "--emit step --window 1000",
        "--emit step --loss huber",
    ):
        yield f"`{flags}`", command(fit(LINE, line, *flags.split()))
    yield "`--state`", partial(with_state, fit(LINE, line))
    yield "`--report`", partial(with_report, fit(LINE, line))
    keys = rows // 500
    saved = inputs.saved_result(
        f"fits-{keys}", fit(LINE, inputs.fleet(20 * keys, keys), "--key=sensor")
    )
    yield (
        "`export`, of a key for every 500 rows",
        command([FLUXFIT, "export", str(saved), "--to=c"]),
    )
    long_table = inputs.long_table(rows)
    yield "`--pivot`", command(fit(LINE, long_table, "--pivot=name:value"))
    yield "`--serve`", partial(until_result, fit(LINE, line, "--serve=0"))
    for flags in ("", "--emit anomaly", "--emit step"):
        yield (
            f"1,000 keys `{flags}`".removesuffix(" ``"),
            command(
                fit(LINE, inputs.fleet(rows, 1000), "--key=sensor", *flags.split())
            ),
        )
        yield (
            f"A decay `{flags}`".removesuffix(" ``"),
            command(fit(DECAY, inputs.decay(rows), *flags.split())),
        )


def main(only: str) -> None:
    header("Feature", *(f"{rows:,} rows" for rows in SIZES))
    for (name, small), (_, large) in zip(*map(features, SIZES), strict=True):
        if only in name:
            row(name, f"{small():.2f} s", f"{large():.2f} s")


def minibatch(_: str) -> None:
    header("Parameters", "Rows", "Time", "For each row and parameter")
    for parameters in (10, 100, 1000, 10_000):
        rows = 40_000_000 // parameters
        words = fit(
            "y ~ .", inputs.wide(rows, parameters), "--optimizer=adam", "--minibatch=32"
        )
        seconds = timed(words)[0]
        row(
            f"{parameters:,}",
            f"{rows:,}",
            f"{seconds:.2f} s",
            f"{seconds / rows / parameters * 1e9:.0f} ns",
        )
