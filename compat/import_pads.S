/*
 * COUNT spare pads for an image's imports; see libmon/format/pads.h.  Each has
 * the unwinding rules of the code that moncc will put there.
 */
#include "arch/elf.inc"
#include "format/pads.h"
#include "format/remarks.h"

#define JOIN(start, end) start##end
#define NAME(count) JOIN(_mon_import_pads_, count)

/* A lookup reads through one entry of the tables, so each covers only a few. */
#define GROUP 16

	.balign	MON_PAD_IMPORT_SIZE
	internal NAME(COUNT)
	/* So that this name cannot be taken for the first import's. */
	.fill	MON_PAD_IMPORT_SIZE, 1, 0xcc
.rept	COUNT / GROUP
	.cfi_startproc
.rept	GROUP
	.byte	0xcc		/* push %rbp */
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	.byte	0xcc		/* push %rax */
	.cfi_def_cfa_offset 24
	.ascii	MON_PAD_SPARE_MARK
	.fill	47, 1, 0xcc	/* to the end of pop %rax */
	.cfi_def_cfa_offset 16
	.byte	0xcc		/* pop %rbp */
	.cfi_def_cfa_offset 8
	.cfi_restore %rbp
	.fill	6, 1, 0xcc	/* jmp */
.endr
	.cfi_endproc
.endr

/* The wrappers in libmon.a look for this. */
	.globl	_mon_import_pads_end
	.hidden	_mon_import_pads_end
	.set	_mon_import_pads_end, .

	.ident	MON_REMARK_IMPORTS_TEXT
