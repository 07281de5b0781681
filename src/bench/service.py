#!/usr/bin/env python3
"""Measures the HTTP source on Linux: its rate beside a file's, the delay to a step event, and its heap."""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

FLUXFIT = str(Path(__file__).resolve().parents[2] / "fluxfit")
FIT = [FLUXFIT, "fit", "y = a*x + b", "--quiet", "--output=json"]
HEADER = b"x,y\n"
CLIENTS = 4


@dataclass
class Server:
    pid: int
    port: int

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=120)

    def get(self, path: str) -> str:
        with closing(self.connect()) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def live_heap_mib(self) -> float:
        """What is left after a full collection."""
        command = ["jcmd", str(self.pid), "GC.class_histogram"]
        return int(subprocess.check_output(command).split()[-1]) / 2**20


@contextmanager
def serve(
    state: bool, java_options: str = "", fit: Sequence[str] = FIT, params: str = "a,b"
) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*fit, "http", f"--params={params}", "--serve=0"]
        with subprocess.Popen(
            [*command, f"--state={folder}"] if state else command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, "JAVA_OPTS": java_options},
        ) as process:
            try:
                said = process.stderr.readline() if process.stderr else ""
                address = re.search(r"serving on \S+:(\d+)", said)
                if not address:
                    raise RuntimeError(said)
                yield Server(process.pid, int(address[1]))
            finally:
                process.terminate()


def noisy_rows(count: int) -> bytes:
    rng = random.Random(1)
    xs = (rng.uniform(0, 100) for _ in range(count))
    return "".join(
        f"{x:.4f},{0.5 * x + 2 + rng.gauss(0, 3):.4f}\n" for x in xs
    ).encode()


def post(connection: HTTPConnection, body: bytes) -> bytes:
    connection.request("POST", "/api/fits/fit/observations", body)
    reply = connection.getresponse()
    answer = reply.read()
    if reply.status != 200:
        raise RuntimeError(answer)
    return answer


def post_in_parallel(server: Server, bodies: list[bytes]) -> None:
    def post_share(client: int) -> None:
        with closing(server.connect()) as connection:
            for body in bodies[client::CLIENTS]:
                post(connection, body)

    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(post_share, range(CLIENTS)))


def batches(rows: int, batch: int) -> list[bytes]:
    """Cycles through enough distinct rows that no branch predictor learns them."""
    lines = noisy_rows(max(batch, 500_000)).splitlines(keepends=True)
    distinct = [
        HEADER + b"".join(lines[start : start + batch])
        for start in range(0, len(lines) - batch + 1, batch)
    ]
    return [distinct[number % len(distinct)] for number in range(rows // batch)]


def fit_file_on_one_core(bodies: list[bytes]) -> tuple[float, float, dict[str, float]]:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(HEADER)
        file.writelines(body[len(HEADER) :] for body in bodies)
        file.flush()
        core = str(min(os.sched_getaffinity(0)))
        began = os.times()
        result = subprocess.check_output(["taskset", "-c", core, *FIT, file.name])
        ended = os.times()
    cpu = sum(ended[2:4]) - sum(began[2:4])
    return ended.elapsed - began.elapsed, cpu, json.loads(result)["params"]


def rate(rows: int, batch: int) -> None:
    bodies = batches(rows, batch)
    millions = len(bodies) * batch / 1e6
    print(
        f"{millions:g} million rows; posts of {batch} from {CLIENTS} clients, warm-up included"
    )
    file_wall, cpu, expected = fit_file_on_one_core(bodies)
    print(
        f"  file, one core   {millions / file_wall:6.2f} million rows/s, {cpu:.1f} s of CPU"
    )
    before, beside = file_wall, "the file"
    for name, state in (("http", False), ("http --state", True)):
        with serve(state) as server:
            began, cpu = time.perf_counter(), server.cpu_seconds()
            post_in_parallel(server, bodies)
            wall, cpu = time.perf_counter() - began, server.cpu_seconds() - cpu
            params = json.loads(server.get("/api/fits/fit"))["params"]
        if any(abs(params[p] - expected[p]) > 1e-8 for p in expected):
            raise RuntimeError(f"{name} gave {params}, and the file {expected}")
        print(
            f"  {name:<16} {millions / wall:6.2f} million rows/s, {cpu:.1f} s of CPU:"
            f" {before / wall:.2f} of {beside}"
        )
        before, beside = wall, name


def delay(posts: int) -> None:
    print(
        f"From a post of one row to its step event; {posts} posts after as many to warm up"
    )
    rows = noisy_rows(2 * posts).splitlines(keepends=True)
    for name, state in (("http", False), ("http --state", True)):
        with (
            serve(state) as server,
            closing(server.connect()) as poster,
            closing(server.connect()) as listener,
        ):
            listener.request("GET", "/api/fits/fit/events?emit=step")
            steps = (
                line for line in listener.getresponse() if line.startswith(b"data:")
            )
            delays = []
            for row in rows:
                began = time.perf_counter()
                poster.request("POST", "/api/fits/fit/observations", HEADER + row)
                next(steps)
                delays.append(1e3 * (time.perf_counter() - began))
                poster.getresponse().read()
        cuts = statistics.quantiles(delays[posts:], n=100)
        print(
            f"  {name:<16} median {cuts[49]:.2f} ms, 99th percentile {cuts[98]:.2f} ms"
        )


def heap(rows: int, batch: int) -> None:
    print("Live heap with --state under -Xmx128m")
    bodies = batches(rows // 5, batch)
    with serve(True, "-Xmx128m") as server:
        for _ in range(5):
            post_in_parallel(server, bodies)
            learned = json.loads(server.get("/api/fits/fit"))["n"]
            print(
                f"  {learned / 1e6:5g} million rows: {server.live_heap_mib():.1f} MiB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["rate", "delay", "heap"])
    parser.add_argument("--rows", type=int, default=100_000_000)
    parser.add_argument("--batch", type=int, default=10_000, help="rows in a post")
    parser.add_argument(
        "--posts", type=int, default=10_000, help="single posts to time"
    )
    options = parser.parse_args()
    subprocess.run([FLUXFIT, "--version"], check=True)
    if options.only in (None, "rate"):
        rate(options.rows, options.batch)
    if options.only in (None, "delay"):
        delay(options.posts)
    if options.only in (None, "heap"):
        heap(options.rows, options.batch)


if __name__ == "__main__":
    main()
