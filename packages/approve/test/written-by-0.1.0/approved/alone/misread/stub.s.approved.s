	.text
	.globl _Z1fi
	.type _Z1fi, @function
	.p2align 2
_Z1fi:
.LBB0_0:
	.cfi_startproc
	.cfi_personality 156, DW.ref.__gxx_personality_v0
	.cfi_lsda 28, .LBB0_1
	stp x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	str x19, [sp, #16]
	mov x29, sp
	.cfi_def_cfa w29, 32
	.cfi_offset w19, -16
	.cfi_offset w30, -24
	.cfi_offset w29, -32
	.cfi_remember_state
.LBB0_2:
	bl _Z1gi
.LBB0_3:
.LBB0_4:
	.cfi_def_cfa wsp, 32
	ldr x19, [sp, #16]
	ldp x29, x30, [sp], #32
	.cfi_def_cfa_offset 0
	.cfi_restore w19
	.cfi_restore w30
	.cfi_restore w29
	ret
	.cfi_restore_state
.LBB0_5:
	bl __cxa_begin_catch
	ldr w8, [x0]
	add w19, w8, #7
	bl __cxa_end_catch
	mov w0, w19
	b .LBB0_4
.LBB0_6:
	.size _Z1fi, .LBB0_6-_Z1fi
	.cfi_endproc
	.section .gcc_except_table, "a", @progbits
	.p2align 2, 0x0
GCC_except_table0:
.LBB0_1:
	.byte 255
	.byte 156
	.uleb128 .LBB0_7-.LBB0_8
.LBB0_8:
	.byte 1
	.uleb128 .LBB0_9-.LBB0_10
.LBB0_10:
	.uleb128 .LBB0_2-.LBB0_0
	.uleb128 .LBB0_3-.LBB0_2
	.uleb128 .LBB0_5-.LBB0_0
	.byte 1
	.uleb128 .LBB0_3-.LBB0_0
	.uleb128 .LBB0_6-.LBB0_3
	.byte 0
	.byte 0
.LBB0_9:
	.byte 1
	.byte 0
	.p2align 2, 0x0
.LBB0_11:
	.xword .LBB0_12-.LBB0_11
.LBB0_7:
	.p2align 2, 0x0
	.data
	.p2align 3, 0x0
.LBB0_12:
	.xword _ZTIi

	.section .data.DW.ref.__gxx_personality_v0, "awG", @progbits, DW.ref.__gxx_personality_v0, comdat
	.hidden DW.ref.__gxx_personality_v0
	.weak DW.ref.__gxx_personality_v0
	.type DW.ref.__gxx_personality_v0, @object
	.size DW.ref.__gxx_personality_v0, 8
	.p2align 3, 0x0
DW.ref.__gxx_personality_v0:
	.xword __gxx_personality_v0
	.section ".note.GNU-stack", "", @progbits
