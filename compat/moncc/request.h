/* What a compiler's command line asks for. */
#ifndef MONCC_REQUEST_H
#define MONCC_REQUEST_H

#include "words.h"

/* The last thing that the compiler is to do. */
enum stage {
	STAGE_NONE, /* it only answers a question */
	STAGE_COMPILE,
	STAGE_LINK
};

enum language {
	LANGUAGE_C,
	LANGUAGE_CXX,	/* or Objective-C */
	LANGUAGE_OTHER, /* such as Fortran */
	LANGUAGE_ASSEMBLY
};

/* An input that the compiler turns into an object, or a precompiled header. */
struct input {
	const char *path; /* the very word that is among the arguments */
	const char *kind; /* the value of -x, or "none" */
	enum language language;
	bool is_header, is_preprocessed;
};

struct request {
	/* The arguments, less moncc's own, on either side of the first -lc. */
	struct words before_libc, from_libc;

	struct words target_options; /* those that may select the target */
	struct words compiling;	     /* all but the files, -o and -x */
	struct words preprocessing;  /* of those, the ones that write no file */
	struct words options;	/* without their values, if those are apart */
	struct words languages; /* the words that give an input's language */
	struct words files;	/* all inputs, objects and archives too */
	struct input *inputs;
	size_t input_count;
	struct words library_dirs;
	struct words old_libraries; /* such as -lm_p and -lprof1 */
	const char *optimization;   /* the last -O, or "-O0" */
	const char *output;	    /* or NULL */
	enum stage stage;

	bool counted;	 /* -p */
	bool timed;	 /* --timed */
	bool every_call; /* --every-call */
	bool implies_every_call;
	bool hook_only;	   /* --hook-only */
	bool names_libmon; /* -lmon */
	bool other_hooks;  /* -pg or -finstrument-functions */

	bool includes; /* some input may include <mon.h> */
	bool from_stdin;
	bool only_preprocesses;
	bool stops_at_assembly; /* -S */
	bool runs_linker;	/* also with -r */

	bool shared, is_static, lto, no_libc, no_start_files;
};

/* Looks inside response files too.  Errors are left for the compiler. */
struct request read_request(const char *const *arguments);

/* Whether the name is like m_p, as BSD named the libm that was built with -p.
 */
bool is_profiled_variant(const char *library);

#endif
