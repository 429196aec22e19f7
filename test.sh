#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to ctest, as in: -R '^config\.'
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/scripts/setup.sh"

need "${test_packages[@]}"
options=(-DNANDSCOPE_TESTS=ON -DNANDSCOPE_WERROR="${NANDSCOPE_WERROR:-OFF}")
train "${options[@]}"
configure build "${options[@]}"
build build
run_tests build "$@"
