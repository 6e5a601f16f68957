#!/bin/sh
# Compiles the samples again. Each `more` file has other functions added, and line info where the tool has it.
set -e
cd "$(dirname "$0")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
CLANG=${CLANG:-clang-19} MLIR_OPT=${MLIR_OPT:-mlir-opt-19}

for side in base more; do
  define= debug= names=
  [ $side = more ] && define=-DMORE debug="-g1 -fdebug-prefix-map=$PWD=." names=-fno-discard-value-names
  gcc -O2 $define $debug -S sample.c -o gcc-$side.s
  $CLANG -O1 $define $debug -S sample.c -o clang-$side.s
  $CLANG -O1 $define $debug --target=arm64-apple-macos -S sample.c -o apple-$side.s
  $CLANG -O1 $define $debug $names -S -emit-llvm sample.c -o clang-$side.ll
  gcc -O2 $define -fno-jump-tables -fvisibility=hidden -shared -fPIC -nostartfiles sample.c -o "$scratch/sample.so"
  (cd "$scratch" && objdump -d -j .text sample.so) > gcc-$side.objdump
  nvcc -arch=sm_80 $define -cubin sample.cu -o "$scratch/sample.cubin"
  nvdisasm -c "$scratch/sample.cubin" > nvdisasm-$side.sass
  cuobjdump -sass "$scratch/sample.cubin" > cuobjdump-$side.sass
done
nvcc -arch=sm_80 -cubin whole.cu -o "$scratch/whole.cubin"
nvdisasm -hex "$scratch/whole.cubin" > nvdisasm-whole.sass
$MLIR_OPT --mlir-print-debuginfo sample.mlir > printed.mlir
$MLIR_OPT --mlir-print-op-generic sample.mlir > generic.mlir
$MLIR_OPT --convert-scf-to-cf sample.mlir > lowered.mlir
