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

struct request {
	/* The arguments, less moncc's own, on either side of the first -lc. */
	struct words before_libc, from_libc;

	struct words target_options; /* those that may select the target */
	struct words preprocessing;  /* all but those that name an output */
	struct words library_dirs;
	const char *output; /* or NULL */
	enum stage stage;

	bool counted;	   /* -p */
	bool timed;	   /* --timed */
	bool every_call;   /* asked for or implied */
	bool names_libmon; /* -lmon */
	bool other_hooks;  /* -pg or -finstrument-functions */

	bool c_source;	   /* some input is C */
	bool other_source; /* some input is in another compiled language */
	bool includes;	   /* some input may include <mon.h> */
	bool from_stdin;
	bool from_pipe; /* some input cannot be read twice */
	bool makes_no_code;

	bool shared, is_static, lto, no_libc, no_start_files, strict;
};

/* Looks inside response files too.  Errors are left for the compiler. */
struct request read_request(const char *const *arguments);

#endif
