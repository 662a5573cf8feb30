/*
 * What the pads of one image share; see libmon/format/pads.h.  A program's pads
 * have a word of thread-local storage at a place that the linker fixes.  A
 * library's use one of the runtime's, since dlopen may have no room for more.
 */
#include "arch/elf.inc"
#include "format/pads.h"

/*
 * This hook expects the site just above a frame pointer.  The C library has one
 * too, so linkers export a program's copy to its plugins unasked.
 */
	.p2align 3
	internal _mon_pad_miss
	.cfi_startproc
	lea	16(%rsp), %rbp
	jmp	*_mcount@GOTPCREL(%rip)
	.cfi_endproc
	.size	_mon_pad_miss, . - _mon_pad_miss

	.org	_mon_pad_miss + MON_PAD_TABLE_AT, 0xcc
	.ascii	MON_PAD_TABLE_MARK
	.long	.Lpage - .
#ifdef IN_PROGRAM
	.long	mon_pad_word@tpoff
#else
	.long	0
#endif
	.long	0, 0, 0

#ifdef IN_PROGRAM
	.section .tbss, "awT", @nobits
	.balign	8
	.type	mon_pad_word, @object
mon_pad_word:
	.zero	8
#endif

	.bss
	.balign	MON_PAD_PAGE_SIZE
.Lpage:
	.zero	MON_PAD_PAGE_SIZE
