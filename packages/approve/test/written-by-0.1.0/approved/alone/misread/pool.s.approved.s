	.abiversion 2

	.text
	.globl f
	.type f, @function
	.p2align 4
f:
.LBB0_0:
	.cfi_startproc
.LBB0_1:
	addis 2, 12, .TOC.-.LBB0_1@ha
	addi 2, 2, .TOC.-.LBB0_1@l
.LBB0_2:
	.localentry f, .LBB0_2-.LBB0_1
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	.cfi_def_cfa_offset 32
	.cfi_offset lr, 16
	addis 3, 2, .LBB0_3@toc@ha
	addi 3, 3, .LBB0_3@toc@l
	addi 3, 3, 7
	bl puts
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr
	.long 0
	.quad 0
.LBB0_4:
	.size f, .LBB0_4-.LBB0_0
	.cfi_endproc
	.globl g
	.type g, @function
	.p2align 4
g:
.LBB0_5:
	.cfi_startproc
.LBB0_6:
	addis 2, 12, .TOC.-.LBB0_6@ha
	addi 2, 2, .TOC.-.LBB0_6@l
.LBB0_7:
	.localentry g, .LBB0_7-.LBB0_6
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	.cfi_def_cfa_offset 32
	.cfi_offset lr, 16
	addis 3, 2, .LBB0_3@toc@ha
	addi 3, 3, .LBB0_3@toc@l
	bl puts
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr
	.long 0
	.quad 0
.LBB0_8:
	.size g, .LBB0_8-.LBB0_5
	.cfi_endproc
	.section .rodata, "a", @progbits
	.type .LBB0_3, @object
.LBB0_3:
	.asciz "second"
	.asciz "first 7"
	.size .LBB0_3, 15

	.section ".note.GNU-stack", "", @progbits
