#!/usr/bin/env bash
# Installs what is missing, builds nandscope and runs it with the given arguments.
# With none, it compares the four status schemes on a busy drive and leaves a waveform in out/.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/scripts/setup.sh"

mkdir -p "$root/build"
{
  flock 9 # Several of these may be started at once.
  need "${build_packages[@]}"
  [[ -f $root/build/build.ninja || -f $root/build/Makefile ]] || configure build -DNANDSCOPE_TESTS=OFF
  build build nandscope
} 9>"$root/build/.lock"

nandscope=$root/build/nandscope
(($# == 0)) || exec "$nandscope" "$@"

cd "$root"
echo "Random 4 KiB reads that saturate the buses: nandscope run --config busy --set controller.scheme=..."
echo
for scheme in dcs ics wocs pcs; do
  "$nandscope" run --config busy --set controller.scheme=$scheme
done | awk '
  BEGIN { row = "%-7s %5s %11s %8s %10s %10s %13s\n"
          printf row, "scheme", "pins", "IOPS", "of dcs", "mean", "p99.99", "status reads" }
  $1 == "Controller" { scheme = $2; sub(",", "", scheme); pins = $(NF - 3) }
  $1 == "Throughput" { iops = plain = $2; gsub(",", "", plain); if (!ideal) ideal = plain }
  $1 == "read" { mean = $2 " " $3; tail = $10 " " $11 }
  $1 == "Status" { printf row, scheme, pins, iops, sprintf("%.1f%%", 100 * plain / ideal), mean, tail, $2 }'
