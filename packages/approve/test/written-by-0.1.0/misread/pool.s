	.text
	.abiversion 2
	.file	"p.c"
	.globl	f                               # -- Begin function f
	.p2align	4
	.type	f,@function
f:                                      # @f
.Lfunc_begin0:
	.cfi_startproc
.Lfunc_gep0:
	addis 2, 12, .TOC.-.Lfunc_gep0@ha
	addi 2, 2, .TOC.-.Lfunc_gep0@l
.Lfunc_lep0:
	.localentry	f, .Lfunc_lep0-.Lfunc_gep0
# %bb.0:
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	.cfi_def_cfa_offset 32
	.cfi_offset lr, 16
	addis 3, 2, .L__ModuleStringPool@toc@ha
	addi 3, 3, .L__ModuleStringPool@toc@l
	addi 3, 3, 7
	bl puts
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr
	.long	0
	.quad	0
.Lfunc_end0:
	.size	f, .Lfunc_end0-.Lfunc_begin0
	.cfi_endproc
                                        # -- End function
	.globl	g                               # -- Begin function g
	.p2align	4
	.type	g,@function
g:                                      # @g
.Lfunc_begin1:
	.cfi_startproc
.Lfunc_gep1:
	addis 2, 12, .TOC.-.Lfunc_gep1@ha
	addi 2, 2, .TOC.-.Lfunc_gep1@l
.Lfunc_lep1:
	.localentry	g, .Lfunc_lep1-.Lfunc_gep1
# %bb.0:
	mflr 0
	stdu 1, -32(1)
	std 0, 48(1)
	.cfi_def_cfa_offset 32
	.cfi_offset lr, 16
	addis 3, 2, .L__ModuleStringPool@toc@ha
	addi 3, 3, .L__ModuleStringPool@toc@l
	bl puts
	nop
	addi 1, 1, 32
	ld 0, 16(1)
	mtlr 0
	blr
	.long	0
	.quad	0
.Lfunc_end1:
	.size	g, .Lfunc_end1-.Lfunc_begin1
	.cfi_endproc
                                        # -- End function
	.type	.L__ModuleStringPool,@object    # @__ModuleStringPool
	.section	.rodata,"a",@progbits
.L__ModuleStringPool:
	.asciz	"second"
	.asciz	"first 7"
	.size	.L__ModuleStringPool, 15

	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
