"""The whole benchmark, printed as Markdown. docs/performance.md says what it needs."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import features
import files
import history
import posts
import races
from inputs import ROOT
from timing import FLUXFIT, header, row

BUILD = ROOT / "target" / "bench"
IN_JVM = {
    "line": ("A line, in blocks", "SimpleRegression", 2),
    "wide": ("20 inputs, in blocks", "MillerUpdatingRegression", 3),
    "decay": ("Exponential decay, the same start", "Levenberg-Marquardt", 5),
    "steps": (
        "A step for every observation, through a Flux",
        "The same Flux through SimpleRegression",
        0.2,
    ),
}


def java(*words: str, quiet: bool = False) -> None:
    subprocess.run(
        ["mvn", "-q", "-Pbench,!lint", "test-compile"],
        cwd=ROOT,
        check=True,
        stdout=sys.stderr,
    )
    path = [
        str(BUILD / "classes"),
        str(BUILD / "test-classes"),
        (BUILD / "libraries").read_text(),
    ]
    home = os.environ.get("JAVA_HOME")
    program = f"{home}/bin/java" if home else "java"
    subprocess.run(
        [program, "-cp", os.pathsep.join(path), *words],
        cwd=ROOT,
        check=True,
        stdout=subprocess.DEVNULL if quiet else None,
    )


def jmh(pattern: str) -> dict[str, float]:
    """The score of each benchmark that matches, by its method's name."""
    report = BUILD / "jmh.json"
    java(
        "org.openjdk.jmh.Main",
        pattern,
        "-foe=true",
        "-rf=json",
        f"-rff={report}",
        quiet=True,
    )
    return {
        entry["benchmark"].rsplit(".", 1)[1]: entry["primaryMetric"]["score"]
        for entry in json.loads(report.read_text())
    }


def in_jvm(only: str) -> None:
    scores = jmh(f"InJvm.{only}")
    header(
        "Work, for each row", "Beside Hipparchus", "fluxfit", "Peer", "Ratio", "Target"
    )
    for name, (work, beside, target) in IN_JVM.items():
        if name.startswith(only):
            ours, theirs = scores[name + "Fluxfit"], scores[name + "Peer"]
            row(
                work,
                beside,
                f"{ours:.1f} ns",
                f"{theirs:.1f} ns",
                f"{theirs / ours:.2f}x",
                f"{target:g}x",
            )
    if "metersOn" in scores:
        on, off = scores["metersOn"], scores["metersOff"]
        header("Work, for each row", "With meters", "Without", "Cost", "Target")
        row(
            "A step for every observation, through a Flux",
            f"{on:.1f} ns",
            f"{off:.1f} ns",
            f"{on / off:.2f}x",
            "under 1.5x",
        )


def text(_: str) -> None:
    header("Reading a row, or writing a number", "Time")
    for name, score in jmh("Readers|Numbers").items():
        row(name, f"{score:.0f} ns")


def http(_: str) -> None:
    subprocess.run([sys.executable, Path(__file__).with_name("service.py")], check=True)


def kafka(_: str) -> None:
    java("-Xms2g", "io.fluxfit.bench.KafkaRate")
    java("-Xms2g", "io.fluxfit.bench.KafkaRate", "4000000", "50000", "1", "3")


SECTIONS: dict[str, Callable[[str], None]] = {
    "peers": races.main,
    "files": files.main,
    "prometheus": history.main,
    "jvm": in_jvm,
    "features": features.main,
    "posts": posts.main,
    "library": lambda _: java("io.fluxfit.bench.FeatureRates"),
    "minibatch": features.minibatch,
    "http": http,
    "mqtt": lambda _: java("-Xms2g", "io.fluxfit.bench.MqttRate"),
    "kafka": kafka,
    "text": text,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", help=f"of {', '.join(SECTIONS)}; default: all"
    )
    parser.add_argument(
        "--only", default="", help="only the rows whose name has this text"
    )
    options = parser.parse_args()
    subprocess.run([FLUXFIT, "--version"], check=True)
    for section in options.sections or SECTIONS:
        SECTIONS[section](options.only)


if __name__ == "__main__":
    main()
