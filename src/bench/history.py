"""Fits the series of a real Prometheus on loopback, beside one range query and numpy."""

import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import numpy as np
from race import Race, measure, peer
from timing import fit, header, row

SERIES = (5, 500)
STEPS = 5_000
MINUTE = 60


def samples(series: int, first: int) -> Iterator[str]:
    random = np.random.default_rng(7)
    for sensor in range(series):
        levels = 20 + 1e-3 * np.arange(STEPS) + random.normal(0, 0.5, STEPS)
        for step, level in enumerate(levels):
            yield f'level{{sensor="s{sensor}"}} {level:.3f} {first + MINUTE * step}\n'
    yield "# EOF\n"


@contextmanager
def prometheus(series: int, first: int) -> Iterator[str]:
    """The address of a server that holds these samples and scrapes nothing."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "samples").write_text("".join(samples(series, first)))
        Path(folder, "prometheus.yml").write_text("{}")
        backfill = "promtool tsdb create-blocks-from openmetrics --max-block-duration=54h samples data"
        subprocess.run(backfill.split(), cwd=folder, check=True, capture_output=True)
        command = [
            "prometheus",
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            f"--web.listen-address={address}",
        ]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
            try:
                while not is_ready(address):
                    if server.poll() is not None:
                        raise RuntimeError("Prometheus did not start")
                    time.sleep(0.1)
                yield address
            finally:
                server.terminate()


def is_ready(address: str) -> bool:
    with suppress(OSError), urlopen(f"http://{address}/-/ready"):
        return True
    return False


def cell(series: int) -> str:
    last = (int(time.time()) // MINUTE - 10) * MINUTE
    first = last - MINUTE * (STEPS - 1)
    with prometheus(series, first) as address:
        source = f"prometheus://{address}"
        flags = ("--query=y=level", "--key=sensor", "--since=4d")
        ours, theirs = measure(
            Race(
                "Prometheus",
                "numpy",
                2,
                fit("y = a*elapsed + b", source, *flags),
                peer("numpy_prometheus", address, str(first), str(last)),
            )
        )
    return f"{ours:.2f} s, {theirs / ours:.2f}x"


def main(_: str) -> None:
    header("Beside a range query and numpy", *(f"{count} series" for count in SERIES))
    row(f"Prometheus, {STEPS:,} steps", *map(cell, SERIES))
