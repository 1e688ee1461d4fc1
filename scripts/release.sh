#!/usr/bin/env bash
# Builds the release archives: scripts/release.sh VERSION [FOLDER]
set -euo pipefail
version=${1:?usage: scripts/release.sh VERSION [FOLDER]}
mkdir -p "${2:-dist}"
out=$(cd "${2:-dist}" && pwd)
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

go run ./cmd/mpish play --site "$stage/site"
tar -C "$stage" -czf "$out/mpish-$version-site.tar.gz" site

for target in linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64; do
  name=mpish-$version-${target/\//-}
  mkdir -p "$stage/$name/scripts"
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
    go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/mpish
  cp -R README.md CHANGELOG.md docs "$stage/site" "$stage/$name"
  cp -R scripts/examples scripts/lessons "$stage/$name/scripts"
  case $target in
    windows/*) rm -f "$out/$name.zip" && (cd "$stage" && zip -qr "$out/$name.zip" "$name") ;;
    *) tar -C "$stage" -czf "$out/$name.tar.gz" "$name" ;;
  esac
done
ls "$out"
