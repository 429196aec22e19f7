#!/bin/bash
# Usage: screenshot.sh SAVEFILE.gtkw PICTURE.png
# Opens a save file in GTKWave on the current display and takes a picture of the signals and waves.
set -euo pipefail

gtkwave --rcvar 'splash_disable on' "$1" >/dev/null 2>&1 &
viewer=$!
trap 'kill "$viewer"' EXIT
window=$(timeout 60 xdotool search --sync --onlyvisible --name '^GTKWave -')
sleep 3  # The waves are drawn after the window appears.
import -window "$window" png:- | convert - -chop 0x96 +repage +dither -colors 48 -strip "PNG8:$2"
