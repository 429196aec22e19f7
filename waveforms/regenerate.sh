#!/bin/bash
# Usage: waveforms/regenerate.sh [--pictures]
# Writes each scenario's VCD and save file into this folder. --pictures also takes the screenshots, which needs
# gtkwave, xvfb, xauth, xdotool and imagemagick.
set -euo pipefail
cd "$(dirname "$0")"

nandscope=${NANDSCOPE:-../build/nandscope}
[[ -x $nandscope ]] || ../run.sh --version >/dev/null
pictures=${1:-}

# scenario NAME FILE SCHEME FROM TO [OPTION]...
scenario() {
  "$nandscope" run --config example.toml --trace "$2" --format flash --set "controller.scheme=$3" \
    --vcd "$1.vcd" --vcd-from "$4" --vcd-to "$5" "${@:6}" >/dev/null
  "$nandscope" check "$1.vcd" >/dev/null
  if [[ $pictures == --pictures ]]; then
    xvfb-run --auto-servernum --server-args='-screen 0 1600x1200x24' ./screenshot.sh "$1.gtkw" "$1.png"
  fi
  echo "gtkwave waveforms/$1.gtkw"
}

for scheme in wocs pcs ics dcs; do
  scenario "sneak-$scheme" sneak.flash "$scheme" 723.5us 729.7us
done
scenario sneak-sca sneak.flash sca 723.5us 729.7us --set bus.timing=onfi
scenario sneak-onfi sneak.flash ics 725.1us 727.2us --set bus.timing=onfi
scenario wire-rb wire.flash wocs 0 6.2us --set nand.t_read_4k=3us
scenario wire-irq wire.flash ics 0 6.2us --set nand.t_read_4k=3us
