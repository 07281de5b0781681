"""How often a 95% interval holds the truth, as Markdown. See docs/errors.md."""

import argparse
import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import statsmodels.api as sm
from numpy.typing import NDArray
from scipy.signal import lfilter
from timing import LINE, fit, header, row, timed

Array: TypeAlias = NDArray[np.float64]
Random: TypeAlias = np.random.Generator
Series: TypeAlias = Callable[[Random, int], Array]
SLOPE = 2.0


def rising(_: Random, rows: int) -> Array:
    return np.linspace(0, 2, rows)


def correlated(phi: float) -> Series:
    """An AR(1) series of unit variance."""

    def series(random: Random, rows: int) -> Array:
        shocks = random.normal(size=rows)
        shocks[1:] *= (1 - phi * phi) ** 0.5
        return np.asarray(lfilter([1], [1, -phi], shocks))

    return series


white = correlated(0)


def wander(size: float, phi: float) -> Series:
    return lambda random, n: white(random, n) + size * correlated(phi)(random, n)


def line(x: Array, noise: Array) -> Array:
    return SLOPE * x + 1 + noise


@dataclass(frozen=True)
class Case:
    """One kind of data, whose parameter a is SLOPE in truth."""

    name: str
    rows: int
    noise: Series = white
    inputs: Series = rising
    reading: Callable[[Array, Array], Array] = line
    formula: str = LINE
    flags: str = ""

    def draw(self, random: Random) -> tuple[Array, Array]:
        x = self.inputs(random, self.rows)
        return x.round(6), self.reading(x, self.noise(random, self.rows)).round(6)


def uneven(x: Array, noise: Array) -> Array:
    return line(x, np.abs(x) * noise)


def decay(x: Array, noise: Array) -> Array:
    return 5 * np.exp(-SLOPE * x) + 1 + 0.05 * noise


def peak(x: Array, noise: Array) -> Array:
    return SLOPE * np.exp(-(((x - 0.9) / 0.05) ** 2)) + 1 + 0.05 * noise


def skewed(random: Random, rows: int) -> Array:
    return random.lognormal(0, 0.7, rows)


def heavy(random: Random, rows: int) -> Array:
    return random.standard_t(3, rows)


strong = correlated(0.9)
drifting = partial(Case, noise=correlated(0.8), inputs=strong)
CASES = [
    Case("Independent", 2000),
    Case("Independent", 30),
    Case("Independent", 8),
    Case("Independent, heavy tails", 2000, heavy),
    Case("Correlation 0.2", 2000, correlated(0.2)),
    Case("Correlation 0.5", 2000, correlated(0.5)),
    Case("Correlation 0.9", 2000, strong),
    Case("Correlation 0.98", 2000, correlated(0.98)),
    Case("Correlation 0.9, shuffled x", 2000, strong, white),
    Case("A slow wander under noise", 4000, wander(0.35, 0.98)),
    Case("Noise grows with a skewed x", 2000, white, skewed, uneven),
    Case("Noise grows with the size of x", 2000, white, white, uneven),
    Case("Noise grows with a sorted x", 2000, reading=uneven),
    Case("Correlation 0.5", 200, correlated(0.5)),
    Case("Correlation 0.9", 200, strong),
    Case("Correlation 0.5", 40, correlated(0.5)),
    Case("Correlation 0.9", 40, strong),
    Case("A wander as slow as the data is long", 2000, wander(0.35, 0.999)),
    Case("A random walk", 2000, lambda random, n: white(random, n).cumsum()),
    Case("A decay's rate", 2000, strong, rising, decay, "y = b*exp(-a*x) + c"),
    Case(
        "A narrow peak's height",
        2000,
        correlated(0.7),
        rising,
        peak,
        "y = a*exp(-((x - m)/w)^2) + c",
        "--start m=0.9,w=0.05 --starts 1",
    ),
    drifting("Drifting x", 4000, flags="--half-life 500"),
    drifting("Drifting x", 2000, flags="--window 1000"),
    drifting("Drifting x", 2000, flags="--loss huber"),
    drifting("Drifting x", 2000, flags="--loss huber --max-rows 200"),
    Case("Independent", 100, flags="--loss mae"),
    Case("Independent", 2000, flags="--loss mae"),
    Case("Correlation 0.9", 2000, strong, flags="--loss mae"),
    Case("Independent", 200, flags="--loss quantile:0.9"),
    Case("Correlation 0.9", 2000, strong, flags="--loss quantile:0.9"),
]


def fitted(case: Case, sets: list[tuple[Array, Array]]) -> list[dict[str, Any]]:
    """Fits each data set as one key of a fleet."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "rows.csv"
        with source.open("w") as out:
            out.write("set,x,y\n")
            for key, (x, y) in enumerate(sets):
                pairs = zip(x.tolist(), y.tolist(), strict=True)
                out.writelines(f"{key},{a},{b}\n" for a, b in pairs)
        _, output = timed(fit(case.formula, source, "--key=set", *case.flags.split()))
    return [json.loads(text) for text in output.splitlines()]


def peers(x: Array, y: Array) -> tuple[Array, Array]:
    """The slope's interval by OLS, and by Newey-West with the usual rule for its lags."""
    model = sm.OLS(y, sm.add_constant(x))
    lags = int(4 * (len(x) / 100) ** (2 / 9))
    hac = model.fit(cov_type="HAC", cov_kwds={"maxlags": lags}, use_t=True)
    return model.fit().conf_int()[1], hac.conf_int()[1]


def score(intervals: Array, ideal: float) -> str:
    """The coverage, and the median width over the ideal. A missing interval is a miss."""
    low, high = intervals.T
    covered = np.mean((low <= SLOPE) & (high >= SLOPE))
    return f"{covered:.1%}, {np.nanmedian(high - low) / ideal:.2f}"


def measure(case: Case, repeats: int, seed: int) -> None:
    random = np.random.default_rng([seed, CASES.index(case)])
    sets = [case.draw(random) for _ in range(repeats)]
    results = fitted(case, sets)
    misses = np.array([result["params"]["a"] for result in results]) - SLOPE
    ideal = 3.92 * float(np.sqrt(np.mean(misses**2)))
    ours = np.array([result["intervals"]["a"] for result in results], dtype=float)
    others = ["", ""]
    if case.formula == LINE and not case.flags:
        both = np.array([peers(x, y) for x, y in sets])
        others = [score(both[:, kind], ideal) for kind in range(2)]
    robust = np.mean([result["errors"] == "robust" for result in results])
    warned = np.mean(["short_data" in result["warning_codes"] for result in results])
    shown = "" if case.formula != LINE or not case.flags else f", `{case.flags}`"
    shares = (f"{share:.0%}" for share in (robust, warned))
    row(case.name + shown, f"{case.rows:,}", score(ours, ideal), *others, *shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000, help="data sets a case")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    header("Data", "Rows", "fluxfit", "OLS", "Newey-West", "Robust", "Too short")
    for case in CASES:
        measure(case, options.repeats, options.seed)


if __name__ == "__main__":
    main()
