#!/usr/bin/env bash
# Links main.c with the static library and then with the shared one, and runs both.
#
# Usage: run.sh FOLDER [cuda]
# FOLDER has what `cargo build -p scramjet-example-from-c` made, such as target/debug. `cuda` needs nvcc and a GPU.
set -euo pipefail
libraries=$(realpath "${1:?give the folder of the libraries}") here=$(dirname "$0")
compile=(cc -std=c11 -Wall -Wextra -Werror)
[[ ${2:-} != cuda ]] || compile=(nvcc -DWITH_CUDA)

"${compile[@]}" "$here/main.c" "$libraries/libbursts.a" -ldl -lm -lpthread -o "$libraries/bursts-static"
"${compile[@]}" "$here/main.c" -L"$libraries" -lbursts -o "$libraries/bursts-shared"
"$libraries/bursts-static"
LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$libraries/bursts-shared"
