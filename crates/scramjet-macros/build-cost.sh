#!/usr/bin/env bash
# Times a debug build of a crate with N kernels (a multiple of 4), with and without `kernels!()`.
# Usage: build-cost.sh N...
set -euo pipefail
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
scramjet = { path = "$repository/crates/scramjet" }
END

# The arguments: the number of kernels, the line that calls the macro, and a constant for the first closure.
write_program() {
  echo "use scramjet::prelude::*; $2"
  echo 'fn main() -> scramjet::Result<()> { let on = Auto::new();'
  echo 'let (v, mut w) = (Vector::filled(&on, 9, 1u32)?, Vector::filled(&on, 9, 1u32)?);'
  for ((i = 0; i < $1 / 4; i++)); do
    k=$((salt + i))
    echo "transform(&on, &v, &mut w, |x| x ^ $((i == 0 ? k + $3 : k)))?;"
    echo "reduce(&on, &v, 0, |a, b| (a ^ b) & $k)?;"
    echo "inclusive_scan(&on, &v, &mut w, |a, b| (a ^ b) & $k)?;"
    echo "copy_if(&on, &v, &mut w, |x| x > $k)?;"
  done
  echo 'Ok(()) }'
} > src/main.rs

salt=0
write_program 4 '' 0
cargo build --quiet
for kernels in "$@"; do
  # Constants that no earlier run has left in the cache.
  salt=$((RANDOM * 1000))
  for macro in '' 'scramjet::kernels!();'; do
    for edit in 0 500; do
      write_program "$kernels" "$macro" $edit
      TIMEFORMAT="$kernels kernels, ${macro:-no macro}, $( ((edit)) && echo one edit || echo first build): %1R s, CPU %1U + %1S s"
      time cargo build --quiet
    done
  done
done
