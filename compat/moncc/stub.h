/*
 * A program that links stub.c holds these two strings, joined.  They are apart
 * here so that moncc does not hold them itself.
 */
#ifndef MONCC_STUB_H
#define MONCC_STUB_H

#define STUB_MARK_HEAD "libmon's stub,"
#define STUB_MARK_TAIL " awaiting the second link"

#endif
