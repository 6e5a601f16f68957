@low = global i32 1
@high = global i32 2
@.str = private constant [3 x i8] c"a;\"
@.str.1 = private constant [3 x i8] c"b;\"

define i32 @choose(i32 %first, i32 %second) {
entry:
  %less = icmp slt i32 %first, %second
  br i1 %less, label %yes, label %no
yes:
  %one = load i32, ptr @low
  %sum = sub i32 %one, %first
  br label %done
no:
  %two = load i32, ptr @high
  %text = load i32, ptr @.str
  %other = load i32, ptr @.str.1
  %rest = sub i32 %text, %other
  %all = sub i32 %two, %rest
  br label %done
done:
  %result = phi i32 [ %sum, %yes ], [ %all, %no ]
  ret i32 %result
}
