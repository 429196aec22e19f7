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
  train -DNANDSCOPE_TESTS=OFF
  build build nandscope
} 9>"$root/build/.lock"

nandscope=$root/build/nandscope
(($# == 0)) || exec "$nandscope" "$@"

show() {
  echo -e "\n$ nandscope $*"
  "$nandscope" "$@"
}

cd "$root"
mkdir -p out
echo "The four status schemes under random 4 KiB reads that saturate the buses:"
show sweep --config busy --vary controller.scheme=dcs,ics,wocs,pcs --baseline controller.scheme=dcs \
  --metric iops --metric mean --metric p99 --metric status_reads --metric pins --out out/schemes
show run --config busy --vcd out/ics.vcd --vcd-channels 0 --vcd-from 1ms --vcd-to 1.1ms
