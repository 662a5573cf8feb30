/* Windows cannot be asked to load a library into every process of a job. */
#include <string.h>

#include "run/family.h"
#include "run/run.h"

bool
profile_command(const struct options *options, struct profile *total,
    struct ending *ending, struct advice *advice, struct refusal *why)
{
	(void)advice;
	memset(total, 0, sizeof(*total));
	*ending = (struct ending){0};
	return refuse(why,
	    "%s: --run does not work on Windows; build the program with moncc "
	    "-p, run it, and then run prof",
	    options->command[0]);
}

const char *
make_spare_file(struct arena *arena)
{
	(void)arena;
	return NULL;
}

bool
find_family(struct family *family, struct refusal *why)
{
	(void)family;
	return refuse(why, ONLY_ON_LINUX);
}

bool
look_at_family(struct family *family)
{
	(void)family;
	return false;
}

bool
read_family(struct family *family, struct sought sought,
    struct readings *readings, uint64_t *date, uint64_t *lost,
    struct refusal *why)
{
	(void)sought, (void)readings, (void)date, (void)lost;
	return find_family(family, why);
}

void
free_family(struct family *family)
{
	(void)family;
}
