"""Runs and times whole processes."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from inputs import ROOT

FLUXFIT = str(ROOT / "fluxfit")
LINE = "y = a*x + b"
DECAY = "y = a*exp(-k*t) + c"


def fit(formula: str, source: Path | str, *flags: str) -> list[str]:
    return [FLUXFIT, "fit", formula, str(source), "--output=json", *flags]


def timed(
    command: Sequence[str], java_options: str = "", keep: bool = True
) -> tuple[float, bytes]:
    """Seconds of wall time, and the standard output if it is to be kept."""
    # These two pin an old, slow BLAS kernel, which would be unfair to numpy.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("OPENBLAS_")
    }
    began = time.perf_counter()
    done = subprocess.run(
        command,
        stdout=subprocess.PIPE if keep else subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env={**environment, "JAVA_OPTS": java_options},
        check=False,
    )
    seconds = time.perf_counter() - began
    if done.returncode != 0:
        raise RuntimeError(
            f"{command} ended with {done.returncode}: {done.stderr.decode()[-500:]}"
        )
    return seconds, done.stdout or b""


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
