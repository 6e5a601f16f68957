# Written as people write assembly: numeric labels, several statements on a line, code and data that run on.
	.text
	.globl	L1, entry
entry:	movl	$5, %edi	# runs on
L1:	cmpb	$'#', %dil; je 1f
1:	decl	%edi ; jnz 1b
	jmp	2f
	.size	L1, .-L1
"odd name":
	lock ; incl (%rdi)
2:	leaq	.LC0(%rip), %rax /* a block */
	movl	$length, %ecx
	ret
	.pushsection .initcall, "aw"
	.quad	entry, "odd name"
	.popsection
	.code32
narrow:	pushl	%eax
	ret
	.code64
	.section .rodata
.LC0:	.ascii	"mode; "
.LC1:	.string	"fast # 1"
length = . - .LC0
	.section .debug_cmds, "a"
cmd:	.long	1, 2
