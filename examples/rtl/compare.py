#!/usr/bin/env python3
"""Serves the same random commands with the Verilog controller and with `nandscope run`, and compares the two.

Usage: compare.py [--commands N] [--seed N] [--ddr] SIMULATOR..., which runs tb.v as built by either tool.
Give --ddr for one built with DDR=1. It fails if throughput or mean latency differ by over 5%.
"""

import argparse
import csv
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
WAYS, DIES, PLANES, BLOCKS, PAGES = 2, 4, 2, 32, 32  # As in channel.toml.
TOLERANCE = 0.05
# A command for two planes holds the DDR bus so much longer, and each load keeps its share of the bus.
DDR_GAPS = 1.2


class Load(NamedTuple):
    name: str
    reads: float
    gap_ns: float  # The mean time between arrivals. A command takes about 11,000 ns of the bus.


LOADS = [
    Load("light reads", 1, 60_000),
    Load("heavy reads", 1, 15_000),
    Load("saturated reads", 1, 0),
    Load("light mix", 0.7, 120_000),
    Load("heavy mix", 0.7, 20_000),
    Load("saturated mix", 0.7, 0),
]


class Result(NamedTuple):
    per_ms: float
    latency_us: float


def directed_test(load: Load, commands: int, seed: int, ddr: bool) -> str:
    """Programs go through each die's pages in order. Reads go to those pages, or to erased ones at first."""
    generator = random.Random(seed)
    written = [0] * (WAYS * DIES)
    time, lines = 20_000.0, []
    for _ in range(commands):
        die = generator.randrange(WAYS * DIES)
        reads = generator.random() < load.reads
        page = generator.randrange(written[die] + 1) if reads else written[die]
        written[die] += not reads
        block = page // PAGES // PLANES
        for plane in range(PLANES) if ddr else [page // PAGES % PLANES]:
            address = f"{die // DIES} {die % DIES} {plane} {page // PAGES if ddr else block} {page % PAGES}"
            lines.append(f"{time:.0f}ns {'read' if reads else 'program'} 0 {address}\n")
        time += load.gap_ns * (DDR_GAPS if ddr else 1) * generator.expovariate(1)
    return "".join(lines)


def output_of(command: list[str]) -> str:
    run = subprocess.run(command, cwd=HERE, text=True, stdout=subprocess.PIPE, check=False)
    if run.returncode != 0:
        sys.exit(f"{run.stdout}{command[0]} failed")
    return run.stdout


def on_verilog(simulator: list[str], scheme: str, test: Path) -> Result:
    pins = ["+ics", "+nandscope=nand.ready_pin=interrupt"] if scheme == "ics" else []
    output = output_of([*simulator, f"+commands={test}", *pins])
    commands, span, latency = re.findall(r"(\d+) commands in (\S+) us, mean latency (\S+) us", output)[0]
    return Result(1000 * int(commands) / float(span), float(latency))


def on_model(scheme: str, test: Path, ddr: bool) -> Result:
    log = test.with_suffix(".csv")
    configs = ["slc", "channel.toml", "ddr.toml" if ddr else "sdr5"]
    channel = [*(f"--config={config}" for config in configs), f"--set=controller.scheme={scheme}"]
    output_of(
        ["nandscope", "run", *channel, "--trace", str(test), "--format", "flash", "--requests", str(log)]
    )
    rows = list(csv.DictReader(log.read_text().splitlines()))
    if ddr:  # The Verilog's command ends with the second of its planes.
        rows = [row for row in rows if int(row["line"]) % PLANES == 0]
    span = max(float(row["end_us"]) for row in rows) - min(float(row["start_us"]) for row in rows)
    return Result(1000 * len(rows) / span, sum(float(row["latency_us"]) for row in rows) / len(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commands", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ddr", action="store_true")
    parser.add_argument("simulator", nargs="+")
    options = parser.parse_args()
    simulator = [str(Path(word).resolve()) if Path(word).exists() else word for word in options.simulator]

    print(
        "| Load | Scheme | Commands a ms: Verilog | Model | Difference "
        "| Mean latency, us: Verilog | Model | Difference |"
    )
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        test = Path(folder, "test.flash")
        for load in LOADS:
            test.write_text(directed_test(load, options.commands, options.seed, options.ddr))
            for scheme in ("wocs", "ics"):
                cells = [load.name, f"`{scheme}`"]
                for verilog, model in zip(
                    on_verilog(simulator, scheme, test), on_model(scheme, test, options.ddr), strict=True
                ):
                    cells += [f"{verilog:.2f}", f"{model:.2f}", f"{model / verilog - 1:+.2%}"]
                    worst = max(worst, abs(model / verilog - 1))
                print(f"| {' | '.join(cells)} |", flush=True)
    if worst > TOLERANCE:
        sys.exit(f"The model is {worst:.1%} off")


if __name__ == "__main__":
    main()
