#!/usr/bin/env bash
# Installs the peers, runs them and mpish side by side, and prints the ratios.
# It needs Debian or Ubuntu, a C compiler and micromamba.
set -euo pipefail
cd "$(dirname "$0")"
peers=${MPISH_PEERS:-${XDG_CACHE_HOME:-$HOME/.cache}/mpish-peers}
mkdir -p "$peers"

if ! command -v smpicc >/dev/null; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq && $sudo apt-get install -y -qq libsimgrid-dev
fi
[ -d "$peers/mpich" ] || micromamba create -y -q -p "$peers/mpich" -c conda-forge mpich mpi4py
[ -d "$peers/openmpi" ] || micromamba create -y -q -p "$peers/openmpi" -c conda-forge openmpi

against() { cc -O2 -I"$peers/$1/include" "$2.c" -o "$peers/$2-$1" -L"$peers/$1/lib" -Wl,-rpath,"$peers/$1/lib" -lmpi; }
against mpich halo
against mpich pack
against openmpi pack
smpicc -O2 halo.c -o "$peers/halo-simgrid"
go build -o "$peers/mpish" ../../cmd/mpish
"$peers/mpish" cc -O2 halo.c -o "$peers/halo-mpish"

go run ./compare "$peers"
