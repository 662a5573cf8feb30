#include <string.h>

#include "control/identity.h"
#include "control/live_file.h"
#include "control/names.h"
#include "control/output.h"
#include "storage/arena.h"
#include "storage/header.h"

enum {
	/* A file that is in use gets its header at once, unless its maker
	 * sleeps. */
	HEADER_TRIES = 200,
	HEADER_WAIT_NS = 1000000,
	FIRST_NAME_TRIES = 4
};

/* Whose a live file is. */
enum owner {
	UNKNOWN, /* it is absent, unreadable, or perhaps another host's */
	DEAD,
	OF_THIS_JOB /* a running process, or this one before an exec */
};

static struct mon_text path;
static struct mon_live_writer self;

static void
name_live_file(uint64_t rank)
{
	mon_name_profile(&path, mon_starting_directory(), mon_own_pid(), rank);
	mon_text_add(&path, MON_LIVE_SUFFIX);
}

static bool
has_magic(const struct mon_live_header *header)
{
	return memcmp(header->magic, MON_LIVE_MAGIC, MON_MAGIC_SIZE) == 0;
}

/* A pid is the last resort: containers and hosts have the same ones. */
static enum owner
owner_of(enum mon_os_use use, const struct mon_live_header *header)
{
	const struct mon_live_writer *writer = &header->writer;
	const uint64_t pid = header->run[MON_PID];

	if (use == MON_OS_IN_USE)
		return OF_THIS_JOB;
	if (use == MON_OS_UNREADABLE)
		return UNKNOWN;
	if (!has_magic(header))
		return use == MON_OS_UNUSED ? DEAD : UNKNOWN;
	/* A lock is not seen from afar if NFS is mounted with nolock. */
	if (writer->host != self.host)
		return UNKNOWN;
	if (pid == mon_own_pid())
		return writer->birth == self.birth ? OF_THIS_JOB : DEAD;
	if (use == MON_OS_UNUSED)
		return DEAD;
	return mon_os_is_running(pid) ? OF_THIS_JOB : DEAD;
}

/* Looks at the live file of that path, and joins its job if that goes on. */
static enum owner
join_owner(void)
{
	static struct mon_live_header header;
	const struct mon_bytes start = {
	    (uint8_t *)&header, offsetof(struct mon_live_header, ranges)};
	enum mon_os_use use;
	enum owner owner;

	for (int tries = 1;
	     (use = mon_os_probe(path.data, start)) == MON_OS_IN_USE &&
	     !has_magic(&header) && tries < HEADER_TRIES;
	     tries++)
		mon_os_sleep(HEADER_WAIT_NS);
	owner = owner_of(use, &header);
	if (owner == OF_THIS_JOB && has_magic(&header) &&
	    header.byte_order == MON_LIVE_BYTE_ORDER)
		mon_join_job(header.run[MON_JOB]);
	return owner;
}

static void
join_if_running(const char *name, void *argument)
{
	const size_t size = strlen(name), suffix = strlen(MON_LIVE_SUFFIX);
	bool *has_joined = argument;

	if (*has_joined || size < sizeof(MON_PLAIN_NAME) + suffix ||
	    memcmp(name, MON_PLAIN_NAME ".", sizeof(MON_PLAIN_NAME)) != 0 ||
	    strcmp(name + size - suffix, MON_LIVE_SUFFIX) != 0)
		return;
	mon_text_join(&path, mon_starting_directory(), name);
	*has_joined = join_owner() == OF_THIS_JOB;
}

/*
 * Joins the job that is running here.  If there is none, mon.out.live is an
 * earlier run's and is removed.  False if that name is not to be had.
 */
static bool
clear_first_name(void)
{
	enum owner owner;
	bool has_joined = false;

	name_live_file(0);
	if ((owner = join_owner()) == OF_THIS_JOB)
		return false;
	/* A job's first process leaves one of the two behind. */
	mon_name_profile(&path, mon_starting_directory(), 0, 0);
	if (owner == DEAD || mon_os_kind_of(path.data) != MON_OS_ABSENT)
		mon_os_list_directory(
		    mon_starting_directory(), join_if_running, &has_joined);
	name_live_file(0);
	if (owner == DEAD && !has_joined)
		mon_os_remove_unused(path.data);
	return owner != DEAD || !has_joined;
}

static enum mon_os_outcome
try_name(uint64_t rank)
{
	name_live_file(rank);
	mon_fact_set(MON_JOB, mon_job());
	return path.too_long ? MON_OS_FAILED : mon_arena_go_live(path.data);
}

static void
go_live(void *unused)
{
	enum mon_os_outcome outcome = MON_OS_NAME_TAKEN;

	(void)unused;
	if (!mon_has_profile_directory()) {
		const struct mon_os_birth birth = mon_os_birth();

		if (!mon_is_forked())
			mon_output_join_predecessor(birth.earliest_date_ns);
		self = (struct mon_live_writer){mon_os_host(), birth.mark};
		mon_header_set_writer(self);
	}
	/* Whoever loses a race for the name must still join the winner. */
	for (int tries = 0; mon_first_rank() == 0 && tries < FIRST_NAME_TRIES &&
	     outcome == MON_OS_NAME_TAKEN && clear_first_name();
	     tries++)
		outcome = try_name(0);
	for (uint64_t rank = 1;
	     outcome == MON_OS_NAME_TAKEN && rank < MON_MOST_NAMES; rank++)
		outcome = try_name(rank);
	mon_settle_job();
}

void
mon_go_live(void)
{
	mon_os_with_files(go_live, NULL);
}
