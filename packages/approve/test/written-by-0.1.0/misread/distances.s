	.section	__TEXT,__text,regular,pure_instructions
	.macosx_version_min 10, 4
	.globl	_f                              ## -- Begin function f
	.p2align	4, 0x90
_f:                                     ## @f
	.cfi_startproc
## %bb.0:
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	cmpl	$3, %edi
	ja	LBB0_1
## %bb.2:
	movl	%edi, %eax
	leaq	LJTI0_0(%rip), %rcx
	movslq	(%rcx,%rax,4), %rax
	addq	%rcx, %rax
	jmpq	*%rax
LBB0_3:
	movl	$7, %edi
	popq	%rbp
	jmp	_g                              ## TAILCALL
LBB0_5:
	movl	$3, %edi
	callq	_g
	addl	%eax, %eax
	popq	%rbp
	retq
LBB0_6:
	movl	$1, %edi
	callq	_g
	negl	%eax
	popq	%rbp
	retq
LBB0_4:
	movl	$1, %edi
	callq	_g
	addl	$2, %eax
	popq	%rbp
	retq
LBB0_1:
	xorl	%eax, %eax
	popq	%rbp
	retq
	.cfi_endproc
	.p2align	2, 0x90
	.data_region jt32
.set L0_0_set_3, LBB0_3-LJTI0_0
.set L0_0_set_4, LBB0_4-LJTI0_0
.set L0_0_set_5, LBB0_5-LJTI0_0
.set L0_0_set_6, LBB0_6-LJTI0_0
LJTI0_0:
	.long	L0_0_set_3
	.long	L0_0_set_4
	.long	L0_0_set_5
	.long	L0_0_set_6
	.end_data_region
                                        ## -- End function
.subsections_via_symbols
