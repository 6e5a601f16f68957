	.subsections_via_symbols

	.section __TEXT, __text, regular, pure_instructions
	.globl _f
	.macosx_version_min 10, 4
	.p2align 4, 0x90
_f:
	.cfi_startproc
	pushq %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq %rsp, %rbp
	.cfi_def_cfa_register %rbp
	cmpl $3, %edi
	ja LBB0_0
	movl %edi, %eax
	leaq LBB0_1(%rip), %rcx
	movslq (%rcx,%rax,4), %rax
	addq %rcx, %rax
	jmpq *%rax
LBB0_2:
	movl $7, %edi
	popq %rbp
	jmp _g
LBB0_3:
	movl $3, %edi
	callq _g
	addl %eax, %eax
	popq %rbp
	retq
LBB0_4:
	movl $1, %edi
	callq _g
	negl %eax
	popq %rbp
	retq
LBB0_5:
	movl $1, %edi
	callq _g
	addl $2, %eax
	popq %rbp
	retq
LBB0_0:
	xorl %eax, %eax
	popq %rbp
	retq
	.cfi_endproc
	.p2align 2, 0x90
	.data_region jt32
LBB0_1:
	.long L0_0_set_3
	.long L0_0_set_4
	.long L0_0_set_5
	.long L0_0_set_6
	.end_data_region
	.set L0_0_set_3, LBB0_2-LBB0_1
	.set L0_0_set_4, LBB0_5-LBB0_1
	.set L0_0_set_5, LBB0_3-LBB0_1
	.set L0_0_set_6, LBB0_4-LBB0_1
