	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"

	.text
	.globl put
	.type put, @function
	.p2align 8
put:
	s_load_dwordx2 s[0:1], s[4:5], 0x0
	v_mov_b32_e32 v1, 1.0
	s_waitcnt lgkmcnt(0)
	global_store_dword v0, v1, s[0:1]
	s_endpgm
.LBB0_0:
	.size put, .LBB0_0-put
	.amdgpu_metadata
	---

amdhsa.kernels:
- .args:
	- .address_space: global

.offset:
	0

.size:
	8

.value_kind:
	global_buffer

.group_segment_fixed_size:
	0

.kernarg_segment_align:
	8

.kernarg_segment_size:
	16

.max_flat_workgroup_size:
	1024

.name:
	put

.private_segment_fixed_size:
	0

.sgpr_count:
	6

.symbol:
	put.kd

.vgpr_count:
	2

.wavefront_size:
	64

amdhsa.version:
	- 1
	- 2
	...
	.end_amdgpu_metadata

	.section .rodata, "a", @progbits
	.p2align 6, 0x0
	.amdhsa_kernel put
	.amdhsa_group_segment_fixed_size 0
	.amdhsa_next_free_vgpr 2
	.amdhsa_next_free_sgpr 6
	.amdhsa_accum_offset 4
	.end_amdhsa_kernel
