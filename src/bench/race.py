"""Times fluxfit beside a peer, once their answers have been compared."""

import json
import math
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peers import Answer
from timing import timed

ROUNDS = 3


def agree(race: "Race", ours: Answer, theirs: Answer) -> None:
    if ours.keys() != theirs.keys():
        raise RuntimeError(f"{race.work}: the keys differ")
    for key, parameters in theirs.items():
        for name, value in parameters.items():
            if not math.isclose(
                ours[key][name], value, rel_tol=race.tolerance, abs_tol=race.slack
            ):
                raise RuntimeError(
                    f"{race.work}: {name} is {ours[key][name]}, but {value} by {race.beside}"
                )


def last_line(output: bytes) -> bytes:
    return output[output.rfind(b"\n", 0, -1) + 1 :]


def same_parameters(race: "Race", ours: bytes, theirs: bytes) -> None:
    results = map(json.loads, ours.splitlines())
    fitted = {result["key"] or "": result["params"] for result in results}
    agree(race, fitted, json.loads(last_line(theirs)))


def same_last_step(race: "Race", ours: bytes, theirs: bytes) -> None:
    last = json.loads(last_line(theirs))
    fitted = json.loads(last_line(ours))["params"]
    agree(race, {"": fitted}, {"": {"a": last["a"], "b": last["b"]}})


def same_last_prediction(race: "Race", ours: bytes, theirs: bytes) -> None:
    def predicted(table: bytes) -> Answer:
        column = table[: table.index(b"\n")].split(b",").index(b"predicted")
        return {"": {"predicted": float(last_line(table).split(b",")[column])}}

    agree(race, predicted(ours), predicted(theirs))


@dataclass
class Race:
    work: str
    beside: str
    target: float
    ours: list[str]
    theirs: list[str]
    java_options: str = ""
    tolerance: float = 1e-8
    slack: float = 0
    """An absolute tolerance, for parameters that may be near zero."""
    check: Callable[["Race", bytes, bytes], None] = same_parameters
    """Compares the outputs. Those with a line for each row are discarded when timed."""


def peer(name: str, *words: Path | str) -> list[str]:
    script = Path(__file__).with_name("peers.py")
    return [sys.executable, str(script), name, *map(str, words)]


def measure(race: Race) -> tuple[float, float]:
    """fluxfit's median seconds, and the peer's."""
    # This untimed round also brings the files into the page cache.
    race.check(race, timed(race.ours, race.java_options)[1], timed(race.theirs)[1])
    keep = race.check is same_parameters
    rounds = [
        (
            timed(race.ours, race.java_options, keep)[0],
            timed(race.theirs, keep=keep)[0],
        )
        for _ in range(ROUNDS)
    ]
    ours, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
    return ours, theirs
