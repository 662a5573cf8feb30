/* The numbers of GNU's gmon.out.  It is in the target's byte order. */
#ifndef PROF_INPUT_GMON_H
#define PROF_INPUT_GMON_H

#define GMON_MAGIC "gmon"

enum {
	GMON_MAGIC_SIZE = 4,
	GMON_VERSION = 1,
	GMON_HEADER_SIZE = 20,
	GMON_UNIT_SIZE = 16 /* a name, and its abbreviation in the last byte */
};

enum gmon_tag {
	GMON_HISTOGRAM, /* low, high, 32-bit size and rate, unit, buckets */
	GMON_ARC,	/* caller, callee, 32-bit count */
	GMON_BLOCKS	/* 32-bit size, and that many addresses with counts */
};

#endif
