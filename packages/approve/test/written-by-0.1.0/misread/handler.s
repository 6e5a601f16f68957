	.text
	.def	@feat.00;
	.scl	3;
	.type	0;
	.endef
	.globl	@feat.00
.set @feat.00, 0
	.file	"c.cpp"
	.def	"?f@@YAHH@Z";
	.scl	2;
	.type	32;
	.endef
	.globl	"?f@@YAHH@Z"                    # -- Begin function ?f@@YAHH@Z
	.p2align	4, 0x90
"?f@@YAHH@Z":                           # @"?f@@YAHH@Z"
.Lfunc_begin0:
.seh_proc "?f@@YAHH@Z"
	.seh_handler __CxxFrameHandler3, @unwind, @except
# %bb.0:
	pushq	%rbp
	.seh_pushreg %rbp
	subq	$64, %rsp
	.seh_stackalloc 64
	leaq	64(%rsp), %rbp
	.seh_setframe %rbp, 64
	.seh_endprologue
	movq	$-2, -16(%rbp)
.Ltmp0:
	callq	"?g@@YAHH@Z"
	movl	%eax, -20(%rbp)                 # 4-byte Spill
.Ltmp1:
.LBB0_1:                                # Block address taken
$ehgcr_0_1:
	movl	-20(%rbp), %eax                 # 4-byte Reload
	addq	$64, %rsp
	popq	%rbp
	retq
	.seh_handlerdata
	.long	("$cppxdata$?f@@YAHH@Z")@IMGREL
	.text
	.seh_endproc
	.def	"?catch$2@?0??f@@YAHH@Z@4HA";
	.scl	3;
	.type	32;
	.endef
	.p2align	4, 0x90
"?catch$2@?0??f@@YAHH@Z@4HA":
.seh_proc "?catch$2@?0??f@@YAHH@Z@4HA"
	.seh_handler __CxxFrameHandler3, @unwind, @except
.LBB0_2:
	movq	%rdx, 16(%rsp)
	pushq	%rbp
	.seh_pushreg %rbp
	subq	$32, %rsp
	.seh_stackalloc 32
	leaq	64(%rdx), %rbp
	.seh_endprologue
	movl	-4(%rbp), %eax
	addl	$7, %eax
	movl	%eax, -20(%rbp)                 # 4-byte Spill
	leaq	.LBB0_1(%rip), %rax
	addq	$32, %rsp
	popq	%rbp
	retq                                    # CATCHRET
.Lfunc_end0:
	.seh_handlerdata
	.long	("$cppxdata$?f@@YAHH@Z")@IMGREL
	.text
	.seh_endproc
	.section	.xdata,"dr"
	.p2align	2, 0x0
"$cppxdata$?f@@YAHH@Z":
	.long	429065506                       # MagicNumber
	.long	2                               # MaxState
	.long	("$stateUnwindMap$?f@@YAHH@Z")@IMGREL # UnwindMap
	.long	1                               # NumTryBlocks
	.long	("$tryMap$?f@@YAHH@Z")@IMGREL   # TryBlockMap
	.long	4                               # IPMapEntries
	.long	("$ip2state$?f@@YAHH@Z")@IMGREL # IPToStateXData
	.long	48                              # UnwindHelp
	.long	0                               # ESTypeList
	.long	1                               # EHFlags
"$stateUnwindMap$?f@@YAHH@Z":
	.long	-1                              # ToState
	.long	0                               # Action
	.long	-1                              # ToState
	.long	0                               # Action
"$tryMap$?f@@YAHH@Z":
	.long	0                               # TryLow
	.long	0                               # TryHigh
	.long	1                               # CatchHigh
	.long	1                               # NumCatches
	.long	("$handlerMap$0$?f@@YAHH@Z")@IMGREL # HandlerArray
"$handlerMap$0$?f@@YAHH@Z":
	.long	0                               # Adjectives
	.long	"??_R0H@8"@IMGREL               # Type
	.long	60                              # CatchObjOffset
	.long	"?catch$2@?0??f@@YAHH@Z@4HA"@IMGREL # Handler
	.long	56                              # ParentFrameOffset
"$ip2state$?f@@YAHH@Z":
	.long	.Lfunc_begin0@IMGREL            # IP
	.long	-1                              # ToState
	.long	.Ltmp0@IMGREL+1                 # IP
	.long	0                               # ToState
	.long	.Ltmp1@IMGREL+1                 # IP
	.long	-1                              # ToState
	.long	"?catch$2@?0??f@@YAHH@Z@4HA"@IMGREL # IP
	.long	1                               # ToState
	.text
                                        # -- End function
	.section	.data,"dw",discard,"??_R0H@8"
	.globl	"??_R0H@8"                      # @"??_R0H@8"
	.p2align	4, 0x0
"??_R0H@8":
	.quad	"??_7type_info@@6B@"
	.quad	0
	.asciz	".H"
	.zero	5

