// Immediates that look like comments elsewhere.
	.text
	.globl	f
f:	add	x0, x1, x2, lsl # 1
	mov	w3, #4 ; svc # 2
# a line of its own
1:	subs	x0, x0, #1 // down
	b.ne	1b
g:	adrp	x1, pair
	ldr	x0, [x1, #:lo12:pair]
	ret
	.data
	.p2align 3
pair:	.word	1
second:	.word	2
