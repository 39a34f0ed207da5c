#!/usr/bin/env bash
# Fails if one of the given programs needs a newer C library than docs/install.md promises.
set -euo pipefail

if ! promised=$(grep --only-matching --perl-regexp 'need glibc \K\d+\.\d+' "$(dirname "$0")/../../docs/install.md"); then
  echo 'error: docs/install.md no longer says that the packages "need glibc X.Y".' >&2
  exit 1
fi
for program in "${@:?Name the programs to check.}"; do
  needed=$(readelf --version-info --wide "$program" | grep --only-matching --perl-regexp 'Name: GLIBC_\K[\d.]+' | sort --version-sort | tail -n 1)
  if ! printf '%s\n' "$needed" "$promised" | sort --version-sort --check=quiet; then
    echo "error: $program needs glibc $needed, but docs/install.md promises $promised." >&2
    exit 1
  fi
  echo "$program needs glibc $needed."
done
