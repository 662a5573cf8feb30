/*
 * What moncc has to say about an object.  It puts the texts in the .comment
 * section, and prof looks for them in the program.
 */
#ifndef MON_FORMAT_REMARKS_H
#define MON_FORMAT_REMARKS_H

/* Saved profiles hold these bits: add new ones, and never change one. */
enum mon_remark {
	MON_REMARK_EVERY_CALL = 2,
	MON_REMARK_NO_LTO = 4,
	MON_REMARK_UNORDERED = 8,

	MON_REMARK_FIRST = MON_REMARK_EVERY_CALL,
	MON_REMARK_LAST = MON_REMARK_UNORDERED
};

static inline const char *
mon_remark_text(unsigned remark)
{
	switch (remark) {
	case MON_REMARK_EVERY_CALL:
		return "moncc: every call kept";
	case MON_REMARK_NO_LTO:
		return "moncc: -flto turned off";
	default:
		return "moncc: not in source order";
	}
}

#endif
