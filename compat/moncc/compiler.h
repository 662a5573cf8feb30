/* Finding the installation and the real compiler, and what the compiler is. */
#ifndef MONCC_COMPILER_H
#define MONCC_COMPILER_H

#include "request.h"

#define PROBE "/lib/mon/probe.h" /* under the root */

struct compiler {
	const char *root;     /* of moncc's installation */
	struct words command; /* its path, and any other words of MONCC */
	bool cxx;	      /* it takes every source for C++ */
	bool nested;	      /* an outer moncc has already added its flags */

	/* The rest comes from identify_compiler(). */
	const char *target; /* CPU-SYSTEM, as in probe.h */
	bool own_target;    /* that of moncc, and so of lib/libmon.a */
	bool is_linux, is_bsd, is_illumos, is_windows;
	bool has_gnu_linker; /* GNU ld or the like of it, for ELF */
	long gcc, clang;     /* the major version, or 0 if it is not that one */
	long glibc_minor;    /* 0 with another libc */
	long c_standard;     /* its default */
};

/*
 * Chooses by the name that moncc was run under, and sets up the environment so
 * that the compiler cannot lead back here for ever.
 */
struct compiler find_compiler(const char *invoked_as);

/*
 * The start of a question to the compiler: its own words, first_option unless
 * that is NULL, and the request's options that choose the target.
 */
struct words target_command(const struct compiler *compiler,
    const struct request *request, const char *first_option);

/* Runs the preprocessor once.  False if that fails. */
bool identify_compiler(
    struct compiler *compiler, const struct request *request);

#endif
