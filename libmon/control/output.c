#include "control/output.h"
#include "control/identity.h"
#include "control/names.h"
#include "control/settings.h"
#include "storage/arena.h"
#include "storage/header.h"

static struct mon_text draft, target;
static bool has_complained;

/* What this process wrote last, which its next profile supersedes. */
static struct {
	uint64_t pid, started;
} written;

/* What claim an existing profile has to a name that this one wants. */
enum claim {
	SUPERSEDED, /* it is this process's own */
	OUTDATED,   /* it is an earlier run's, or no profile at all */
	KEPT	    /* it is of this job, or of one that ran beside it */
};

static bool
read_facts(const char *path, uint64_t run[MON_FACTS])
{
	const struct mon_bytes file = mon_os_view(path);
	const bool is_read =
	    file.size > 0 && mon_decode_facts(file, run) == MON_OK;

	mon_os_close_view(file);
	return is_read;
}

/* Also gives the pid of the process that wrote it. */
static enum claim
read_claim(const char *path, uint64_t *pid)
{
	uint64_t run[MON_FACTS], stopped;

	if (!read_facts(path, run))
		return mon_has_profile_directory() ? KEPT : OUTDATED;
	*pid = run[MON_PID];
	if (*pid == mon_own_pid() && *pid == written.pid &&
	    run[MON_STARTED] == written.started)
		return SUPERSEDED;
	stopped = run[MON_STARTED] + run[MON_SPAN_NS];
	if (mon_has_profile_directory() || run[MON_JOB] == mon_job() ||
	    (*pid != 0 && stopped > mon_job()))
		return KEPT;
	/* A parent may stop before the program that it spawned has started. */
	if ((run[MON_FLAGS] & MON_LEFT_CHILDREN) != 0 &&
	    stopped > mon_os_birth().earliest_date_ns)
		return KEPT;
	return OUTDATED;
}

/* Moves a file to the first name with that pid that it may have. */
static enum mon_os_outcome
file_under(const char *from, const char *directory, uint64_t pid)
{
	static struct mon_text to;
	enum mon_os_outcome outcome = MON_OS_NAME_TAKEN;

	for (uint64_t rank = 1;
	     outcome == MON_OS_NAME_TAKEN && rank < MON_MOST_NAMES; rank++) {
		uint64_t owner;

		mon_name_profile(&to, directory, pid, rank);
		outcome = mon_os_move(from, to.data, false);
		if (outcome == MON_OS_NAME_TAKEN &&
		    read_claim(to.data, &owner) != KEPT)
			outcome = mon_os_move(from, to.data, true);
	}
	return outcome;
}

/* The date tells apart processes that have one pid in different containers. */
static void
name_temporary(struct mon_text *path, const char *suffix)
{
	mon_text_set(path, target.data);
	mon_text_add(path, suffix);
	mon_text_add_number(path, mon_own_pid());
	mon_text_add_number(path, mon_os_date_ns() % 1000000000);
}

/*
 * Frees the name mon.out.  Others may be doing the same, so the file is first
 * taken by a rename, which only one of them can do, and is only then read.
 */
static enum mon_os_outcome
make_way(const char *directory)
{
	static struct mon_text taken;
	uint64_t pid = 0;

	name_temporary(&taken, ".old");
	if (mon_os_move(target.data, taken.data, true) != MON_OS_DONE)
		return mon_os_failure().is_absence ? MON_OS_DONE :
						     MON_OS_FAILED;
	if (read_claim(taken.data, &pid) == KEPT)
		return file_under(taken.data, directory, pid);
	mon_os_remove(taken.data, NULL);
	return MON_OS_DONE;
}

/* Another process may have moved this one's last mon.out out of its way. */
static void
remove_superseded(const char *directory)
{
	static struct mon_text path;
	uint64_t pid;

	for (uint64_t rank = 1; written.pid == mon_own_pid(); rank++) {
		mon_name_profile(&path, directory, written.pid, rank);
		if (mon_os_kind_of(path.data) == MON_OS_ABSENT)
			return;
		if (read_claim(path.data, &pid) == SUPERSEDED)
			mon_os_remove(path.data, NULL);
	}
}

static enum mon_os_outcome
become_mon_out(const char *directory)
{
	enum mon_os_outcome outcome;

	while ((outcome = mon_os_move(draft.data, target.data,
		    mon_os_kind_of(target.data) == MON_OS_OTHER)) ==
	    MON_OS_NAME_TAKEN)
		if ((outcome = make_way(directory)) != MON_OS_DONE)
			break;
	if (outcome == MON_OS_DONE)
		remove_superseded(directory);
	return outcome;
}

/* The text is NULL if all went well. */
static struct mon_os_failure
write_in(const char *directory, struct mon_bytes file)
{
	struct mon_os_failure failure = {0};
	enum mon_os_outcome outcome;

	mon_name_profile(&target, directory, mon_own_pid(), mon_first_rank());
	name_temporary(&draft, ".new");
	if (draft.too_long)
		return (struct mon_os_failure){.text = "File name too long"};
	if (mon_os_write(draft.data, file) != MON_OS_DONE)
		return mon_os_failure();
	outcome = mon_first_rank() == 0 ?
	    become_mon_out(directory) :
	    file_under(draft.data, directory, mon_own_pid());
	if (outcome != MON_OS_DONE) {
		failure = mon_os_failure();
		mon_os_remove(draft.data, NULL);
	}
	return failure;
}

struct writing {
	struct mon_bytes file;
	struct mon_os_failure failure;
};

static void
write_anywhere(void *argument)
{
	struct writing *writing = argument;

	writing->failure = write_in("", writing->file);
	if (writing->failure.text != NULL && !mon_has_profile_directory() &&
	    write_in(mon_starting_directory(), writing->file).text == NULL)
		writing->failure.text = NULL;
}

static void
complain(struct mon_os_failure failure, const char *live)
{
	mon_name_profile(&target, "", mon_own_pid(), mon_first_rank());
	mon_complain("libmon: cannot write ", target.data, ": ", failure.text,
	    live != NULL ? "; the profile is in " : "",
	    live != NULL ? live : "",
	    failure.is_denial ? "; set PROFDIR to a directory that this "
				"process's user may write" :
				"",
	    NULL);
}

bool
mon_output_write(struct mon_allocator *memory, enum mon_status status,
    const struct mon_profile *profile)
{
	const bool is_lost = status != MON_OK && status != MON_NO_MEMORY;
	struct writing writing = {.failure.text = is_lost ?
		"its live file was truncated during the run" :
		"Out of memory"};

	if (status == MON_OK &&
	    mon_encode(profile, memory, &writing.file) == MON_OK)
		mon_os_with_files(write_anywhere, &writing);
	if (writing.failure.text == NULL) {
		written.pid = mon_own_pid();
		written.started = mon_fact(MON_STARTED);
		return true;
	}
	/*
	 * A daemon outlives prof --run, which has removed its directory.  And a
	 * worker that has given up root loses nothing, if its live file is
	 * whole.
	 */
	if (!has_complained && !mon_is_under_prof() &&
	    (is_lost || !mon_is_forked() || !mon_arena_is_in_file()))
		complain(writing.failure, is_lost ? NULL : mon_arena_file());
	has_complained = true;
	return false;
}

void
mon_output_join_predecessor(uint64_t born_ns)
{
	uint64_t run[MON_FACTS];

	mon_name_profile(&target, "", mon_own_pid(), 1);
	if (born_ns != 0 && read_facts(target.data, run) &&
	    run[MON_STARTED] >= born_ns)
		mon_join_job(run[MON_JOB]);
}

static void
withdraw(void *unused)
{
	(void)unused;
	remove_superseded("");
	remove_superseded(mon_starting_directory());
}

void
mon_output_withdraw(void)
{
	mon_os_with_files(withdraw, NULL);
}

void
mon_output_afresh(void)
{
	has_complained = false;
}
