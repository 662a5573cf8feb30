/*
 * What the runtime tells prof --run, beside profiles.  It leaves a file in
 * PROFDIR for each program that may be missing from them.  The file holds the
 * program's path, and its name begins with one of these.
 */
#ifndef MON_FORMAT_RUN_H
#define MON_FORMAT_RUN_H

#include <stdbool.h>
#include <string.h>

/* It is static, set-ID or for another loader, or LD_PRELOAD was cleared. */
#define MON_NOT_PRELOADED "unloaded."
/* It was not given PROFDIR, so any profile of its own went elsewhere. */
#define MON_STRAYED "strayed."

/*
 * A loader may be run as a command, as in "ld.so program".  Like a static
 * program it needs no loader, but it is named as a library is.
 */
static inline bool
mon_is_named_as_loader(const char *path)
{
	const char *slash = strrchr(path, '/');

	for (const char *dot = slash != NULL ? slash : path;
	     (dot = strchr(dot, '.')) != NULL; dot++)
		if (dot[1] == 's' && dot[2] == 'o' &&
		    (dot[3] == '\0' || dot[3] == '.'))
			return true;
	return false;
}

#endif
