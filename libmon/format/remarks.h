/*
 * What moncc has to say about an object.  It puts the texts in the .comment
 * section, and prof looks for them in the program.
 */
#ifndef MON_FORMAT_REMARKS_H
#define MON_FORMAT_REMARKS_H

#define MON_REMARK_IMPORTS_TEXT "moncc: library calls counted"

#ifndef __ASSEMBLER__
/* Saved profiles hold these bits: add new ones, and never change one. */
enum mon_remark {
	MON_REMARK_EVERY_CALL = 2,
	MON_REMARK_NO_LTO = 4,
	MON_REMARK_UNORDERED = 8,
	MON_REMARK_IMPORTS = 16,

	MON_REMARK_FIRST = MON_REMARK_EVERY_CALL,
	MON_REMARK_LAST = MON_REMARK_IMPORTS
};

static inline const char *
mon_remark_text(unsigned remark)
{
	switch (remark) {
	case MON_REMARK_EVERY_CALL:
		return "moncc: every call kept";
	case MON_REMARK_NO_LTO:
		return "moncc: -flto turned off";
	case MON_REMARK_UNORDERED:
		return "moncc: not in source order";
	default:
		return MON_REMARK_IMPORTS_TEXT;
	}
}
#endif

#endif
