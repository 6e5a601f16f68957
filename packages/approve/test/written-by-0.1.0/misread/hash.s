	.section	".text.unlikely._ZN3lib12Set$LT$A$GT$4grow17hca12662df5b00be0E","ax",@progbits
	.type	_ZN3lib12Set$LT$A$GT$4grow17hca12662df5b00be0E,@function
_ZN3lib12Set$LT$A$GT$4grow17hca12662df5b00be0E:
	movl	$7, %eax
	retq
	.size	_ZN3lib12Set$LT$A$GT$4grow17hca12662df5b00be0E, .-_ZN3lib12Set$LT$A$GT$4grow17hca12662df5b00be0E
