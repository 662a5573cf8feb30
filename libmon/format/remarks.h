/*
 * moncc puts one of these in the .comment section of an object whose code is
 * not the plain build's, and prof looks for them in the program.
 */
#ifndef MON_FORMAT_REMARKS_H
#define MON_FORMAT_REMARKS_H

#define MON_REMARK_EVERY_CALL "moncc: every call kept"
#define MON_REMARK_NO_LTO "moncc: -flto turned off"

#endif
