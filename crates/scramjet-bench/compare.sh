#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'END'
Usage: compare.sh [build | run] [OPTION]...

Builds Scramjet's benchmark and its peers, runs them, and prints the table of ratios. `build` only builds, and needs
no GPU. `run` only runs what is in the folder, and needs no compiler. It fails if a result is wrong, not if it is slow.

  --cpu            the CPU cases instead of the GPU cases
  --variety        the GPU cases with other item sizes, odd offsets and skewed inputs
  --breadth        the GPU cases of the other algorithms, at 2^26 and 2^18 items
  --programs       whole programs, each beside its fastest version in CUDA
  --kernels        the kernels of the example `kernels`, each beside the same design in CUDA
  --prebuilt FILE  take this build of Scramjet's benchmark, so that cargo is not needed
  --dir FOLDER     where the programs are (default: target/compare)
  --out FOLDER     where the rows and the table go (default: the same)
  --groups A,B     GPU: some of stream,select,search,radix_sort,merge_sort,sets (the default) and torch
                   variety: items,skew,chains (the default)
                   breadth: folds,moves,ranks,others (the default) and torch
                   programs: bfs,cg,q6,q1,groupby,join,kmeans,particles (the default)
                   CPU: Thrust's back ends, omp,tbb (the default)
  --threads N      CPU: how many threads (default: all)
  --arch sm_NN     GPU: what nvcc compiles for (default: the GPU of this machine)
  --cccl FOLDER    the folder that holds thrust/ and cub/ (default, by pip: CCCL 3.6, but 3.5 for the CPU cases)

Building needs cargo, and nvcc (or $NVCC) for the GPU cases, or g++ and TBB for the CPU cases. Both halves need python3.
END
}

here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
steps="build run" cpu= variety= breadth= programs= kernels= prebuilt= dir=$root/target/compare out= groups= threads=$(nproc) arch=native cccl=
while (($#)); do
  case $1 in
    build | run) steps=$1 ;;
    --cpu) cpu=$1 ;;
    --variety) variety=$1 ;;
    --breadth) breadth=$1 ;;
    --programs) programs=$1 ;;
    --kernels) programs=$1 kernels=$1 ;;
    --dir | --out | --groups | --threads | --arch | --cccl | --prebuilt)
      printf -v "${1#--}" %s "${2:?$1 needs a value}" && shift
      ;;
    -h | --help) usage && exit ;;
    *) echo "unknown argument: $1 (see --help)" >&2 && exit 2 ;;
  esac
  shift
done
if [[ $cpu ]]; then
  ours=scramjet-bench-cpu known=omp,tbb groups=${groups:-$known}
elif [[ $variety ]]; then
  ours=scramjet-bench known=items,skew,chains groups=${groups:-$known}
elif [[ $breadth ]]; then
  ours=scramjet-bench known=folds,moves,ranks,others groups=${groups:-$known} known+=,torch
elif [[ $kernels ]]; then
  ours=scramjet-programs known=kernels groups=$known
elif [[ $programs ]]; then
  ours=scramjet-programs known=bfs,cg,q6,q1,groupby,join,kmeans,particles groups=${groups:-$known}
else
  ours=scramjet-bench known=stream,select,search,radix_sort,merge_sort,sets groups=${groups:-$known} known+=,torch
fi
IFS=, read -ra peers <<<"$groups"
for peer in "${peers[@]}"; do
  [[ ,$known, == *,$peer,* ]] || { echo "unknown group: $peer (there are $known)" >&2 && exit 2; }
done

# Fetches the CCCL that the peers are built with, and prints its folder.
find_headers() {
  local install=(python3 -m pip install --quiet --no-deps --target) headers=$cccl
  if [[ -z $cccl && $cpu ]]; then
    headers=$dir/cccl/nvidia/cu13/include/cccl
    [[ -d $headers ]] || "${install[@]}" "$dir/cccl" 'nvidia-cuda-cccl==13.3.5.*' >&2
  elif [[ -z $cccl ]]; then
    headers=$dir/cccl-3.6/cuda/cccl/headers/include
    [[ -d $headers ]] || "${install[@]}" "$dir/cccl-3.6" cuda-cccl==1.2.1 >&2
  fi
  [[ -f $headers/cub/cub.cuh ]] || { echo "there is no cub/cub.cuh in $headers" >&2 && exit 2; }
  echo "$headers"
}

build_peer() {
  local host_flags=(-O3 -std=c++17 -DNDEBUG -I"$2" "$here/baseline/host.cpp")
  case $1 in
    torch) ;;
    omp) g++ "${host_flags[@]}" -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP -fopenmp -static -o "$dir/omp" ;;
    tbb)
      cp "$(g++ -print-file-name=libtbb.so.12)" "$dir"
      g++ "${host_flags[@]}" -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB -ltbb -Wl,-rpath,'$ORIGIN' -o "$dir/tbb"
      ;;
    *)
      "${NVCC:-nvcc}" -O3 -std=c++17 -arch="$arch" -DNDEBUG -I"$2" -o "$dir/$1" \
        ${programs:+--extended-lambda --expt-relaxed-constexpr} "$here/baseline/${programs:+programs/}$1.cu"
      ;;
  esac
}

build() {
  mkdir -p "$dir"
  local jobs=() job headers
  headers=$(find_headers)
  for peer in "${peers[@]}"; do
    build_peer "$peer" "$headers" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job"; done
  if [[ -z $prebuilt ]]; then
    cargo build --release --manifest-path "$here/Cargo.toml" --target-dir "$root/target" --bin "$ours" \
      ${variety:+--features variety} ${breadth:+--features breadth} ${programs:+--features programs}
    prebuilt=$root/target/release/$ours
  fi
  [[ $prebuilt -ef $dir/$ours ]] || install "$prebuilt" "$dir/$ours"
}

run() {
  local name=$out/gpu status=0 arguments=()
  if [[ $cpu ]]; then
    name=$out/cpu-$threads
    export RAYON_NUM_THREADS=$threads OMP_NUM_THREADS=$threads
  elif [[ $variety ]]; then
    name=$out/variety arguments=(--groups "$groups" --sizes large)
  elif [[ $breadth ]]; then
    name=$out/breadth arguments=(--groups "$groups" --sizes large,262144)
  elif [[ $kernels ]]; then
    name=$out/kernels arguments=(--kernels)
  elif [[ $programs ]]; then
    name=$out/programs arguments=("${peers[@]}" steps)
  else
    arguments=(--groups "$groups")
  fi
  mkdir -p "$out"
  {
    "$dir/$ours" "${arguments[@]}" || status=1
    for peer in "${peers[@]}"; do
      if [[ $peer == torch ]]; then python3 "$here/baseline/torch_cases.py"; else "$dir/$peer"; fi || status=1
    done
  } >"$name.tsv"
  python3 "$here/ratios.py" $cpu $variety $breadth $programs "$name.tsv" >"$name.txt" || (($? == 1)) || status=1
  cat "$name.txt"
  return $status
}

out=${out:-$dir}
for step in $steps; do "$step"; done
