#!/usr/bin/env bash
# Installs the peers, runs them and mpish side by side, and prints the ratios.
# Arguments choose among the tables: programs, recording, scripts, packing, growth.
# It needs Debian or Ubuntu, C and C++ compilers and micromamba.
set -euo pipefail
cd "$(dirname "$0")"
peers=${MPISH_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/mpish-peers}
mkdir -p "$peers"

if ! command -v smpicc >/dev/null || ! command -v eztrace >/dev/null; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq && $sudo apt-get install -y -qq libsimgrid-dev libopenmpi-dev eztrace
fi
[ -d "$peers/mpich" ] || micromamba create -y -q -p "$peers/mpich" -c conda-forge mpich mpi4py
[ -d "$peers/openmpi" ] || micromamba create -y -q -p "$peers/openmpi" -c conda-forge openmpi

go build -o "$peers/mpish" ../../cmd/mpish

# against LIBRARY SOURCE SUFFIX [FLAG...]
against() {
  local prefix=$peers/$1 source=$2 suffix=$3 compiler=cc
  shift 3
  [[ $source == *.cpp ]] && compiler=c++
  $compiler -O2 "$@" -I"$prefix/include" "$source" -o "$peers/$(basename "${source%.*}")-$suffix" \
    -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lmpi
}
for source in apps/* chatter.c halo.c; do
  against mpich "$source" mpich
  against mpich "$source" tsan -g -fsanitize=thread
  "$peers/mpish" cc -O2 "$source" -o "$peers/$(basename "${source%.*}")-mpish"
  [[ $source == *.cpp ]] && wrapper=mpicxx.openmpi || wrapper=mpicc.openmpi
  $wrapper -O2 -g "$source" -o "$peers/$(basename "${source%.*}")-debian"
done
against mpich pack.c mpich
against openmpi pack.c openmpi
smpicc -O2 halo.c -o "$peers/halo-simgrid"

# The peers' best settings: without the first, each start of MPICH spends 0.4 s on memory hooks.
export UCX_MEM_EVENTS=no TSAN_OPTIONS=report_bugs=0:exitcode=0
export MPISH_MPICC=mpicc.openmpi
"$peers/mpish" record >/dev/null
go run ./compare "$peers" "$@"
