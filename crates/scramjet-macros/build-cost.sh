#!/usr/bin/env bash
# Times a debug build of a crate with N kernels (a multiple of 4), with and without `kernels!()`.
# Usage: build-cost.sh [--edits] N...
# --edits leaves out the time of the first build, which can then take its kernels from an earlier run.
set -euo pipefail
edits_only=
[[ ${1:-} != --edits ]] || { edits_only=1 && shift; }
repository=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$repository/target/build-cost/src"
cd "$repository/target/build-cost"
cp "$repository/Cargo.lock" .
cat > Cargo.toml <<END
[workspace]
[package]
name = "build_cost"
edition = "2024"
[dependencies]
scramjet = { path = "$repository" }
END

# The arguments: the number of kernels, the line that calls the macro, and more text for the first scan's closure.
# A scan is the largest kernel here, and the text moves all the closures after it.
write_program() {
  echo "use scramjet::prelude::*; $2"
  echo 'fn main() -> scramjet::Result<()> { let on = Auto::new();'
  echo 'let (v, mut w) = (Vector::filled(&on, 9, 1u32)?, Vector::filled(&on, 9, 1u32)?);'
  local more=$3
  for ((k = salt; k < salt + $1 / 4; k++)); do
    echo "inclusive_scan(&on, &v, &mut w, |a, b| (a ^ b) & $k$more)?;"
    echo "transform(&on, &v, &mut w, |x| x ^ $k)?;"
    echo "reduce(&on, &v, 0, |a, b| (a ^ b) & $k)?;"
    echo "copy_if(&on, &v, &mut w, |x| x > $k)?;"
    more=
  done
  echo 'Ok(()) }'
} > src/main.rs

timed_build() {
  TIMEFORMAT="$1: %1R s, CPU %1U + %1S s"
  time cargo build --quiet
}

salt=0
write_program 4 '' ''
cargo build --quiet
for kernels in "$@"; do
  # Constants that no earlier run has left in the cache.
  salt=$((edits_only ? 1000 : (RANDOM + 2) * 1000))
  for macro in '' 'scramjet::kernels!();'; do
    name="$kernels kernels, ${macro:-no macro}" edit=
    write_program "$kernels" "$macro" ''
    if [[ $edits_only ]]; then cargo build --quiet; else timed_build "$name, first build"; fi
    for round in 1 2 3; do
      edit+=" ^ $RANDOM"
      write_program "$kernels" "$macro" "$edit"
      timed_build "$name, edit $round"
    done
  done
done
