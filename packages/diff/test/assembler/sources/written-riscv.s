# Options that come and go.
	.text
	.globl	f
	.option	push
	.option	norvc
f:	addi	a0, a0, 1	# wide
	ret
	.option	pop
g:	addi	a0, a0, 2; nop
1:	auipc	a1, %pcrel_hi(value)
	lw	a0, %pcrel_lo(1b)(a1)
	jr	a5
	.data
value:	.word	3
