#!/usr/bin/env python3
"""Times this build against another build of nandscope, on real drives and on the benchmark's workloads.

The two take turns. Each figure is the other's CPU time over ours: the median of the repeats.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from bench import BUILT, program, run_once
from pages import LOADS
from simulators import Nandscope
from workloads import WORKLOADS

DRIVES = ["pm9a3", "9550", "t700"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=program, metavar="BINARY")
    parser.add_argument("--nandscope", type=program, default=str(BUILT), metavar="BINARY")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", action="append", metavar="LOAD", help="this load; may be repeated")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="nandscope-bench-") as name:
        folder = Path(name)

        def gain(arguments: list[str]) -> float:
            return statistics.median(
                run_once(options.other, arguments, folder).seconds
                / run_once(options.nandscope, arguments, folder).seconds
                for _ in range(options.repeats)
            )

        print(f"{'':18}" + "".join(f"{title:>8}" for title in [*DRIVES, "mean"]))
        for load, settings in LOADS.items():
            if options.only and load not in options.only:
                continue
            sets = [f"--set={setting}" for setting in settings]
            gains = [gain(["run", f"--config={drive}", *sets]) for drive in DRIVES]
            cells = "".join(f"{each:8.2f}" for each in [*gains, statistics.geometric_mean(gains)])
            print(f"{load:18}{cells}", flush=True)
        for workload in WORKLOADS:
            if not options.only or workload.name in options.only:
                arguments = Nandscope(options.nandscope, []).prepare(workload, 0, folder)
                print(f"{workload.name:42}{gain(arguments):8.2f}", flush=True)


if __name__ == "__main__":
    main()
