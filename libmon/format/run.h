/*
 * What the runtime tells prof --run, beside profiles.  It leaves a file in
 * PROFDIR for each program that may be missing from them.  The file holds the
 * program's path, and its name begins with one of these.
 */
#ifndef MON_FORMAT_RUN_H
#define MON_FORMAT_RUN_H

/* It is static, set-ID or for another loader, or LD_PRELOAD was cleared. */
#define MON_NOT_PRELOADED "unloaded."
/* It was not given PROFDIR, so any profile of its own went elsewhere. */
#define MON_STRAYED "strayed."

#endif
