#!/usr/bin/env python3
"""Measures the heap of served fleets whose keys come and go, and how long one key of noise holds up another."""

import argparse
import json
import math
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from service import FLUXFIT, Server, post, serve

POST_ROWS = 20_000
POINTS = 5
FLEETS: dict[str, tuple[list[str], Callable[[float], float]]] = {
    "line": (["y = a*x + b"], lambda x: 0.5 * x + 2),
    "robust": (["y = a*x + b", "--loss=huber"], lambda x: 0.5 * x + 2),
    "nonlinear": (["y = a*exp(-b*x)"], lambda x: 50 * math.exp(-0.03 * x)),
}
PEAKS = "y = a*exp(-((x-m1)/s1)^2) + b*exp(-((x-m2)/s2)^2) + c*exp(-((x-m3)/s3)^2) + d"


def readings(curve: Callable[[float], float], count: int) -> list[str]:
    rng = random.Random(1)
    xs = (rng.uniform(0, 100) for _ in range(count))
    return [f",{x:.3f},{curve(x) + rng.gauss(0, 1):.3f}\n" for x in xs]


def body(keys: list[str], values: list[str]) -> bytes:
    return ("key,x,y\n" + "".join(map(str.__add__, keys, values))).encode()


def metric(server: Server, name: str) -> float:
    lines = server.get("/metrics").splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(name + "{"))


def churn(name: str, keys: int, rows: int, heap: str) -> None:
    """Over the run every key is replaced once, and the old ones expire."""
    fit, curve = FLEETS[name]
    values = readings(curve, 50 * POST_ROWS + 7)
    names = [f"s{number}" for number in range(2 * keys)]
    command = [
        FLUXFIT,
        "fit",
        *fit,
        "--key=key",
        "--expire-after=20s",
        "--quiet",
        "--output=json",
    ]
    posts = rows // POST_ROWS
    heaps = []
    learned = 0
    began = time.monotonic()
    with (
        serve(True, f"-Xmx{heap}", command) as server,
        closing(server.connect()) as connection,
    ):
        for number in range(posts):
            first = number * keys // posts
            fleet = names[first : first + keys] * (POST_ROWS // keys + 2)
            start = number * (POST_ROWS + 1) % (len(values) - POST_ROWS)
            turn = number * POST_ROWS % keys
            part = body(
                fleet[turn : turn + POST_ROWS], values[start : start + POST_ROWS]
            )
            learned += json.loads(post(connection, part))["accepted"]
            if (number + 1) % (posts // POINTS) == 0:
                live = metric(server, "fluxfit_keys")
                heaps.append(round(server.live_heap_mib()))
                print(f"{name}: {heaps[-1]} MiB", file=sys.stderr)
    print(
        f"{name}: live heap {heaps} MiB; {live:,.0f} keys at the end; "
        f"{learned:,.0f} of {rows:,} rows learned in {time.monotonic() - began:.0f} s",
        flush=True,
    )


def fairness() -> None:
    """One key posts 20,000 rows of noise at once, while another posts single rows."""
    command = [FLUXFIT, "fit", PEAKS, "--key=key", "--quiet", "--output=json"]
    noise = body(["noisy"] * POST_ROWS, readings(lambda _: 0, POST_ROWS))
    waits: list[float] = []
    with (
        serve(False, "", command, "a,b,c,d,m1,m2,m3,s1,s2,s3") as server,
        closing(server.connect()) as bulk,
        closing(server.connect()) as single,
        ThreadPoolExecutor(1) as pool,
    ):
        post(single, b"key,x,y\nfirst,1,2\n")
        posting = pool.submit(post, bulk, noise)
        while not posting.done():
            began = time.monotonic()
            post(single, f"key,x,y\nk{len(waits)},1,2\n".encode())
            waits.append(time.monotonic() - began)
        posting.result()
    print(f"noise: another key's post waited {max(waits):.2f} s at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fleets", nargs="*", default=[*FLEETS, "noise"])
    parser.add_argument("--keys", type=int, default=2_000)
    parser.add_argument("--rows", type=int, default=13_000_000)
    parser.add_argument("--heap", default="256m")
    options = parser.parse_args()
    for name in options.fleets:
        if name == "noise":
            fairness()
        else:
            churn(name, options.keys, options.rows, options.heap)


if __name__ == "__main__":
    main()
