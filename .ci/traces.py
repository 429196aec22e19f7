"""Check the trace readers on files that other programs wrote.

Always: an iolog that fio records now, against fio's own counts, and the workloads in traces/.
Given a folder of public traces with a manifest.tsv: each file's figures, and a run of it.
"""

import argparse
import csv
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COUNTS = ("requests", "reads", "writes", "bytes_read", "bytes_written")
FIGURES = (*COUNTS, "highest_end_byte", "duration_s", "devices", "largest_request_bytes")

# What a user must add, by folder or file. All other formats have to be recognised.
ARGUMENTS = {
    "mqsim": ["--format=mqsim"],
    "ssdsim": ["--format=ssdsim"],
    "disksim": ["--format=disksim"],
    "ascii-bytes": ["--format=disksim", "--set=trace.address_unit=1B"],
    "systor17": ["--set=trace.fit=pack"],
    "dtrs-us.trace": ["--set=trace.time_unit=us"],
    "ycsb-ext4.txt": ["--set=host.replay=closed"],
    "log176_Booting.txt": ["--set=host.replay=closed"],
}


def result_of(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def check(nandscope: Path, trace: Path, arguments: list[str], expected: dict[str, float]) -> bool:
    """Both commands must give the expected figures, and the run must verify every read."""
    profile = result_of(nandscope, "trace", trace, "--json=-", *arguments)
    run = result_of(nandscope, "run", "--trace", trace, "--json=-", *arguments)
    pairs = [(key, profile[key], value) for key, value in expected.items()]
    pairs += [(f"host.{key}", run["host"][key], profile[key]) for key in (*COUNTS, "trims")]
    pairs.append(("checks.reads_verified", run["checks"]["reads_verified"], profile["reads"]))
    wrong = [
        f"{key} is {got}, not {wanted}"
        for key, got, wanted in pairs
        if not math.isclose(got, wanted, rel_tol=1e-14)
    ]
    print(f"{trace.name} ({profile['format']}, {profile['requests']} requests):", "; ".join(wrong) or "ok")
    return not wrong


def check_fio(nandscope: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "recorded.iolog"
        job = "--name=job --rw=randrw --size=8m --nrfiles=2 --bsrange=512-64k --fsync=16 --number_ios=200"
        pause = "--thinktime=1000 --output-format=json"
        report = result_of(
            "fio", *job.split(), *pause.split(), f"--directory={folder}", f"--write_iolog={log}"
        )
        reads, writes = report["jobs"][0]["read"], report["jobs"][0]["write"]
        expected = {
            "reads": reads["total_ios"],
            "writes": writes["total_ios"],
            "bytes_read": reads["io_bytes"],
            "bytes_written": writes["io_bytes"],
            "devices": 2,
        }
        # fio paused for 1 ms after each request, so a wrong time unit would show.
        duration = result_of(nandscope, "trace", log, "--json=-")["duration_s"]
        if not 0.15 < duration < 100:
            print(f"{log.name}: 200 pauses of 1 ms took {duration} s")
            return False
        return check(nandscope, log, [], expected)


def check_manifest(nandscope: Path, folder: Path) -> bool:
    with (folder / "manifest.tsv").open() as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    passed = bool(rows)
    for row in rows:
        arguments = [argument for part in Path(row["file"]).parts for argument in ARGUMENTS.get(part, [])]
        passed &= check(nandscope, folder / row["file"], arguments, {key: float(row[key]) for key in FIGURES})
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--nandscope", type=Path, default=ROOT / "build/nandscope")
    options = parser.parse_args()
    results = [check(options.nandscope, trace, [], {}) for trace in sorted(ROOT.glob("traces/*.iolog"))]
    results.append(check_fio(options.nandscope))
    if options.folder:
        results.append(check_manifest(options.nandscope, options.folder))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
