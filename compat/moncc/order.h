/*
 * moncc has clang include this before a C file.  It opens each function's
 * section in the order of the source, and the linker keeps to that order.
 */
#ifndef __ASSEMBLER__
#pragma clang system_header
__asm__(".irp name" _MON_ORDER "\n"
	".pushsection .text.\\name, \"ax\", %progbits\n"
	".popsection\n"
	".endr");
#undef _MON_ORDER
#endif
