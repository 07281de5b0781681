"""Times each feature through HTTP, in small posts and in large ones, from one client."""

import json
import statistics
import time
from contextlib import closing

import inputs
import service
from timing import FLUXFIT, LINE, header, row

SMALL = 10
SMALL_POSTS = 2_000
LARGE = 10_000
ROWS = 5_000_000
FEATURES = {
    "A line": [LINE],
    "Classical errors": [LINE, "--errors=classical"],
    "Known sigmas": [LINE, "--sigma=3"],
    "Derive and reach": [LINE, "--derive=zero=-b/a", "--reach=100"],
    "Half-life auto": [LINE, "--half-life=auto"],
    "Every hour": [LINE, "--every=1h"],
    "Runs": [LINE, "--runs=gap:1h"],
    "A lag": ["y = a*x + b*lag(x, 90s)"],
    "Join": [LINE, "--join=5s"],
    "Average": [LINE, "--average=1m"],
}


def main(only: str) -> None:
    names, *lines = (
        inputs.timed_line(ROWS, "iso", inputs.ISO)
        .read_bytes()
        .splitlines(keepends=True)
    )
    split = ROWS - SMALL * SMALL_POSTS
    large, small = (
        [names + b"".join(lines[at : at + size]) for at in range(start, end, size)]
        for start, end, size in ((0, split, LARGE), (split, ROWS, SMALL))
    )
    header(
        "Feature", f"A post of {SMALL} rows", f"{split:,} rows in posts of {LARGE:,}"
    )
    for name, words in FEATURES.items():
        if only not in name:
            continue
        fit = [FLUXFIT, "fit", *words, "--time=at", "--quiet", "--output=json"]
        with (
            service.serve(False, fit=fit) as server,
            closing(server.connect()) as connection,
        ):
            seconds = []
            for body in large + small:
                began = time.perf_counter()
                service.post(connection, body)
                seconds.append(time.perf_counter() - began)
            if not json.loads(server.get("/api/fits/fit"))["usable"]:
                raise RuntimeError(f"{name} gave no usable fit")
        median = statistics.median(seconds[len(large) :])
        row(name, f"{1e3 * median:.2f} ms", f"{sum(seconds[: len(large)]):.2f} s")
