define i32 @"main"(i32 %v0) {
bb0:
  %v1 = icmp sgt i32 %v0, 1
  br i1 %v1, label %"yes", label %"no"
bb1:
  ret i32 10
bb2:
  ret i32 20
}
