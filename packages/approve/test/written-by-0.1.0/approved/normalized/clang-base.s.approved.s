	.addrsig

	.text
	.globl pick
	.type pick, @function
	.p2align 4, 0x90
pick:
	.cfi_startproc
	cmpl $5, %edi
	ja .LBB0_0
	movl %edi, %eax
	leaq .LJTI0(%rip), %rcx
	movslq (%rcx,%rax,4), %rax
	addq %rcx, %rax
	jmpq *%rax
.LBB0_1:
	leaq .L.str.0(%rip), %rdi
	jmp puts@PLT
.LBB0_2:
	leaq .L.str.1(%rip), %rdi
	jmp puts@PLT
.LBB0_3:
	movl pick.count(%rip), %ecx
	leal (,%rcx,8), %eax
	subl %ecx, %eax
	retq
.LBB0_4:
	movl $3, pick.count(%rip)
	movl $1, %eax
	retq
.LBB0_5:
	movl pick.count(%rip), %eax
	leal 1(%rax), %ecx
	movl %ecx, pick.count(%rip)
	retq
.LBB0_6:
	movl pick.count(%rip), %eax
	leal (%rax,%rax,4), %eax
	retq
.LBB0_0:
	movl $-1, %eax
	retq
.LBB0_7:
	.size pick, .LBB0_7-pick
	.cfi_endproc
	.section .rodata, "a", @progbits
	.p2align 2, 0x0
.LJTI0:
	.long .LBB0_1-.LJTI0
	.long .LBB0_5-.LJTI0
	.long .LBB0_3-.LJTI0
	.long .LBB0_4-.LJTI0
	.long .LBB0_2-.LJTI0
	.long .LBB0_6-.LJTI0

	.section .rodata.cst8, "aM", @progbits, 8
	.p2align 3, 0x0
.LCPI0:
	.quad 0x4004000000000000

	.text
	.globl scale
	.type scale, @function
	.p2align 4, 0x90
scale:
	.cfi_startproc
	testl %esi, %esi
	jle .LBB1_0
	movl %esi, %eax
	xorpd %xmm0, %xmm0
	xorl %ecx, %ecx
	movsd .LCPI0(%rip), %xmm1
	.p2align 4, 0x90
.LBB1_1:
	movsd (%rdi,%rcx,8), %xmm2
	mulsd %xmm1, %xmm2
	addsd %xmm2, %xmm0
	incq %rcx
	cmpq %rcx, %rax
	jne .LBB1_1
	retq
.LBB1_0:
	xorps %xmm0, %xmm0
	retq
.LBB1_2:
	.size scale, .LBB1_2-scale
	.cfi_endproc

	.globl use
	.type use, @function
	.p2align 4, 0x90
use:
	.cfi_startproc
	pushq %rbx
	.cfi_def_cfa_offset 16
	.cfi_offset %rbx, -16
	movl %esi, %ebx
	callq scale
	bsrl %ebx, %eax
	xorl $31, %eax
	cvtsi2sd %eax, %xmm1
	addsd %xmm1, %xmm0
	popq %rbx
	.cfi_def_cfa_offset 8
	retq
.LBB2_0:
	.size use, .LBB2_0-use
	.cfi_endproc

	.section .rodata.str1.1, "aMS", @progbits, 1
	.type .L.str.0, @object
.L.str.0:
	.asciz "zero # /* ; x"
	.size .L.str.0, 14
	.type .L.str.1, @object
.L.str.1:
	.asciz "four"
	.size .L.str.1, 5
	.section ".note.GNU-stack", "", @progbits
	.type pick.count, @object
	.local pick.count
	.comm pick.count, 4, 4
