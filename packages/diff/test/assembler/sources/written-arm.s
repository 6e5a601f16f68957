@ Two instruction sets in one file.
	.syntax	unified
	.text
	.thumb
	.globl	f
	.thumb_func
f:	adds	r0, r1, # 1	@ one more
	ldr	r2, =0x12345678 ; bx lr
	.ltorg
	.arm
g:	mov	r0, r0, lsl # 2
	bx	lr
h:	push	{r4, lr}
	bl	f
	pop	{r4, pc}
