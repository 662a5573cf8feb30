/*
 * The names of names.ld, for mold, whose scripts have no PROVIDE, and for GNU
 * ld.  They label an empty piece of .init, which those two put before .text.
 * lld puts it after, so this cannot serve every linker.
 */
#define LABEL(name) ".weak " #name "\n.hidden " #name "\n" #name ":\n"

__asm__(".pushsection .init, \"ax\"\n" LABEL(_ftext) LABEL(eprol)
	LABEL(_eprol) ".popsection");
