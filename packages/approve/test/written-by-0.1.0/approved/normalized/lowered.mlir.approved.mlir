#attr0 = affine_map<(d0) -> (d0)>
func.func private @split(i32) -> (i32, i32)

func.func @leading_zeros(%0: i32) -> i32 {
  %1:2 = call @split(%0) : (i32) -> (i32, i32)
  %2 = "llvm.intr.ctlz"(%1#1) <{is_zero_poison = true}> : (i32) -> i32
  return %2 : i32
}

func.func @sum(%0: memref<?xf32>, %1: index) -> f32 {
  %2 = arith.constant 0 : index
  %3 = arith.constant 1 : index
  %4 = arith.constant 0.000000e+00 : f32
  cf.br ^bb0(%2, %4 : index, f32)
^bb0(%5: index, %6: f32):
  %7 = arith.cmpi slt, %5, %1 : index
  cf.cond_br %7, ^bb1, ^bb2
^bb1:
  %8 = memref.load %0[%5] : memref<?xf32>
  %9 = arith.cmpf olt, %8, %4 : f32
  cf.cond_br %9, ^bb3, ^bb4
^bb3:
  %10 = arith.subf %6, %8 : f32
  cf.br ^bb5(%10 : f32)
^bb4:
  %11 = arith.addf %6, %8 fastmath<fast> : f32
  cf.br ^bb5(%11 : f32)
^bb5(%12: f32):
  cf.br ^bb6
^bb6:
  %13 = arith.addi %5, %3 : index
  cf.br ^bb0(%13, %12 : index, f32)
^bb2:
  cf.br ^bb7(%2 : index)
^bb7(%14: index):
  %15 = arith.cmpi slt, %14, %1 : index
  cf.cond_br %15, ^bb8, ^bb9
^bb8:
  memref.store %6, %0[%14] : memref<?xf32>
  %16 = arith.addi %14, %3 : index
  cf.br ^bb7(%16 : index)
^bb9:
  linalg.generic {indexing_maps = [#attr0], iterator_types = ["parallel"]} outs(%0 : memref<?xf32>) {
  ^bb10(%17: f32):
    linalg.yield %4 : f32
  }
  return %6 : f32
}
