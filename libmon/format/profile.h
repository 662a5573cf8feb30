/*
 * A profile as plain arrays, and the three conversions that the runtime and
 * prof share: live file to profile, profile to mon.out, mon.out to profile.
 * mon.out(5) specifies the bytes.  Every number given to a name here is on
 * disk somewhere: add new ones, and never change or reuse one.
 *
 * Nothing here calls malloc, keeps state or does I/O, so all of it is safe in
 * a signal handler if the caller's allocator is.
 */
#ifndef MON_FORMAT_PROFILE_H
#define MON_FORMAT_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * The notes open with a header of little-endian fields: the magic number,
 * a 32-bit version, the CRC-32 of the whole file with this field as zero, and
 * the 64-bit sizes of the records and of the whole file.  Each record is a
 * tag, a size and that many bytes, with every number in LEB128.  A reader
 * skips unknown tags, and whatever follows the fields that it knows.
 */
#define MON_NOTES_MAGIC "\211monnote"

enum {
	MON_NOTES_VERSION = 1,
	MON_MAGIC_SIZE = 8,
	MON_NOTES_VERSION_AT = 8,
	MON_NOTES_CRC_AT = 12,
	MON_NOTES_SIZE_AT = 16,
	MON_NOTES_FILE_SIZE_AT = 24,
	MON_NOTES_HEADER_SIZE = 32
};

enum mon_tag {
	MON_TAG_RUN = 1,
	MON_TAG_IMAGE = 2,
	MON_TAG_RANGE = 3,
	MON_TAG_THREAD = 4,
	MON_TAG_ARCS = 5,
	MON_TAG_CONTEXTS = 6,
	MON_TAG_NAMES = 7,
	MON_TAG_PROCESS = 8,
	MON_TAG_WAITS = 9,
	MON_TAG_IMPORTS = 10,
	MON_TAG_LONGEST = 11
};

/* What is known of the run as a whole: the indexes of mon_profile.run. */
enum mon_fact {
	MON_FLAGS,	       /* of enum mon_flag */
	MON_PID,	       /* 0 in a sum */
	MON_PARENT_PID,	       /* 0 unless a profiled process forked this one */
	MON_STARTED,	       /* nanoseconds since 1970 */
	MON_ASKED_HZ,	       /* PROFHZ, or 0 if that was not set */
	MON_CPU_NS,	       /* of the process, while it was recording */
	MON_WALL_NS,	       /* likewise */
	MON_UNSAMPLED_NS,      /* CPU time that no context holds; 0 if timed */
	MON_RUNS,	       /* more than 1 in a sum */
	MON_CHILDREN,	       /* forks while recording */
	MON_LOST_CALLS,	       /* not counted, for want of memory */
	MON_LOST_SAMPLES,      /* likewise; their time is unsampled */
	MON_CUT_STACKS,	       /* samples or timed calls kept without callers */
	MON_UNSAMPLED_THREADS, /* threads that were refused any timer */
	MON_SLOW_THREADS,   /* threads held to the kernel's tick, not PROFHZ */
	MON_REFUSED_STARTS, /* calls of monitor() and its kin that failed */
	MON_DEEP_STACKS,    /* stacks that were cut because of their depth */
	MON_WAITING_NS,	    /* that threads spent waiting for a CPU */
	MON_IN_STEP_SCORE,  /* evidence of running in step with the tick */
	MON_UNCOUNTED_IMAGES,	/* whose calls go to a hook that is not ours */
	MON_COROUTINE_SWITCHES, /* changes of stack seen in a timed run */
	MON_VFORK_CALLS,	/* made by children of vfork, and not counted */
	MON_JOB, /* shared by processes that ran together; 0 if unknown */
	MON_DOUBTFUL_NS, /* timed: its owner is unsure, after a jump */
	MON_SPAN_NS, /* from MON_STARTED to the write, with pauses; 0 if live */
	MON_MASKED_NS, /* unsampled, because the timers' signal was blocked */
	/*
	 * Forked descendants that made counted calls, as the first process
	 * knows them; and how many such processes this profile is of.
	 */
	MON_CALLING_CHILDREN,
	MON_CHILDREN_HELD,
	MON_LEFT_OUT,  /* processes whose calls prof knew to be missing */
	MON_EXCESS_NS, /* by which the samples were scaled down to MON_CPU_NS */
	MON_UNWATCHED_NS, /* the waits of processes that --wall never saw */
	MON_FACTS
};

enum mon_flag {
	MON_COMPLETE = 1,   /* the recording came to an orderly stop */
	MON_TIMED = 2,	    /* contexts hold elapsed time of calls */
	MON_RESTRICTED = 4, /* only code in the ranges is to be reported */
	MON_USER_ONLY =
	    8, /* version 1 only: samples could not see system time */
	MON_PARTIAL = 16,   /* a live file that could not take all the data */
	MON_RANGE_ALL = 32, /* PROFRANGE=all overrode the program's ranges */
	MON_EVENTS_REFUSED = 64, /* the system is known to refuse perf events */
	MON_LEFT_CHILDREN = 128, /* it stopped before it had reaped them all */
	MON_FROM_RUN = 256, /* by prof --run, of programs built in any way */
	/* A counting hook has run, perhaps before a restart. */
	MON_HOOKED = 512,
	MON_ENDED = 1024,   /* if not complete, it still has all the calls */
	MON_WATCHED = 2048, /* by prof --wall, so contexts have their waits */
	MON_WINDOW = 4096,  /* by prof --for or --since: a part of a run */
	MON_HAS_LONGEST = 8192 /* timed, and it kept the longest calls */
};

/*
 * A link-time address in images[image - 1].  With image 0 it is a run-time
 * address outside every image, or unknown if it is 0 too.
 */
struct mon_place {
	uint32_t image;
	uint64_t address;
};

enum mon_image_flag {
	MON_IMAGE_PROGRAM = 1, /* images[0], and any other program of a sum */
	MON_IMAGE_NO_FILE = 2, /* the vDSO: the path is only a label */
	MON_IMAGE_CODE_ID = 4, /* no build id: id is from mon_code_id() */
	MON_IMAGE_PART_NAMED = 8, /* a sum: names does not cover every part */
	MON_IMAGE_UNCOUNTED = 16  /* its calls go to a hook that is not ours */
};

enum {
	MON_ID_MAX = 64,
	MON_CODE_ID_SIZE = 4
};

struct mon_bytes {
	uint8_t *data;
	size_t size;
};

/* A file that was loaded several times is one image. */
struct mon_image {
	const char *path;
	uint32_t flags;
	uint32_t id_size; /* 0 if the file cannot be recognised */
	uint8_t id[MON_ID_MAX];
	uint64_t low, high;	/* its executable code, at link time */
	uint64_t bias;		/* run time less link time, when first loaded */
	struct mon_bytes names; /* from prof --save; only prof reads inside */
};

struct mon_range {
	uint32_t image;
	uint64_t low, high;
};

/* Only a sum lists its processes.  Otherwise the facts describe the one. */
struct mon_process {
	uint64_t id;	    /* 0 if several share the row */
	uint64_t merged;    /* how many processes the row stands for */
	uint64_t started;   /* as MON_STARTED; 0 if the row is shared */
	uint64_t excess_ns; /* as MON_EXCESS_NS */
	const char *name;   /* of its program */
};

enum mon_thread_flag {
	MON_THREAD_ENDED = 1, /* by itself, and not because its process did */
	MON_THREAD_IDLE = 2   /* it never woke while it was watched */
};

/* Arcs and contexts name a thread by its index here. */
struct mon_thread {
	uint64_t id;	 /* the system's; 0 if several share the row */
	uint64_t merged; /* how many threads the row stands for */
	const char *name;
	uint32_t flags;
	uint32_t process; /* its index, if any are listed */
};

/*
 * Calls through the -p hook or MARK.  The callee is the hook's return address,
 * inside the called function and inside the ranges; the site is that
 * function's return address.
 *
 * An import's calls are counted on their way to a library; see pads.h.  The
 * callee is then in the pad, or in a wrapper of the runtime's.  The target is
 * the code that they reached: in image 0 if that is unknown, and empty if only
 * its start is known.
 */
struct mon_arc {
	uint32_t thread;
	bool is_import;
	struct mon_place site, callee;
	uint64_t calls;
	struct mon_range target;
};

enum mon_kind {
	MON_PC = 1,	/* sampled: an interrupted instruction */
	MON_RETURN = 2, /* sampled: a return address; look up the byte before */
	MON_HOOK = 3,	/* the runtime's own work; no place */
	MON_GAP = 4,	/* frames may be missing; see mon_context */
	MON_ENTRY = 5	/* timed: a function's first byte */
};

/*
 * One frame of the tree of call stacks; parents come before their children.
 * The tree covers code outside the ranges too.
 *
 * Recursion is folded so that each place that was on the stack is still on the
 * path.  An elided frame was called by its parent only through frames that
 * were left out: the two are not an arc.
 *
 * A gap's place, if it has one, is the function that its parent called.  If its
 * child is in that function, then no frame is missing after all.
 */
struct mon_context {
	uint32_t parent; /* index + 1, or 0 for an outermost frame */
	uint32_t thread;
	uint8_t kind;
	bool elided;
	struct mon_place place;
	struct mon_place site; /* MON_ENTRY: its return address */
	uint64_t count;	       /* samples; for MON_ENTRY, calls by the parent */
	uint64_t self_ns;

	/* Only if MON_WATCHED: the time asleep, and waiting for a CPU. */
	uint64_t blocked_ns, queued_ns;

	/* MON_ENTRY: its longest call, with its callees; 0 if unknown. */
	uint64_t longest_ns;
};

/* The shape of the classic part. */
struct mon_classic {
	uint32_t word_size; /* 4 or 8 */
	bool big_endian;
	struct mon_range range;
	uint64_t slots; /* at least; the file has more if it needs them */
	uint64_t buckets;
};

/* The total time is MON_UNSAMPLED_NS plus every context's self_ns. */
struct mon_profile {
	uint64_t run[MON_FACTS];
	struct mon_classic classic;
	struct mon_image *images;
	struct mon_range *ranges;
	struct mon_process *processes;
	struct mon_thread *threads;
	struct mon_arc *arcs;
	struct mon_context *contexts;
	size_t image_count, range_count, process_count, thread_count;
	size_t arc_count, context_count;
	/* Further arcs, only from mon_gather_packed(); see packed.h. */
	struct mon_packed *packed;
	size_t packed_count;
};

/*
 * take() returns zeroed memory fit for any type, or NULL.  Its owner frees it
 * all at once, when done with the results of the calls below.
 */
struct mon_allocator {
	void *(*take)(struct mon_allocator *self, size_t size);
};

enum mon_status {
	MON_OK,
	MON_ABSENT, /* no notes, or not a live file */
	MON_CUT,
	MON_DAMAGED,
	MON_TOO_NEW,
	MON_NO_MEMORY
};

/*
 * Reads a mon.out of any word size and byte order, checking every length and
 * index.  The result does not point into the file.
 */
enum mon_status mon_decode(struct mon_bytes file, struct mon_allocator *memory,
    struct mon_profile *profile);

/* Reads only the facts, and touches little else.  Does not check the CRC. */
enum mon_status mon_decode_facts(
    struct mon_bytes file, uint64_t run[MON_FACTS]);

bool mon_is_live(struct mon_bytes file);
/* The bytes in use of a live file that starts so; 0 if that is no header. */
uint64_t mon_live_size(struct mon_bytes start);

/*
 * A timed run records time only when a function is entered or left, so a
 * thread that is blocked has time that is not yet in its live file.
 */
struct mon_waits {
	uint64_t date_ns; /* given: the date just before the file was read */
	uint64_t ownerless_ns; /* added to: waits in no known function */
};

/*
 * As mon_decode(), for a live file.  It is aligned for 64-bit words and must
 * not change meanwhile, except in its counters.  The result's strings point
 * into it.  waits is NULL unless the process still runs; each timed thread's
 * current function then gets the time since that thread's last hook.
 */
enum mon_status mon_gather(struct mon_bytes file, struct mon_waits *waits,
    struct mon_allocator *memory, struct mon_profile *profile);

/*
 * The same in less memory, for a profile that is only to be encoded.  The file
 * is given as its extents, in order.
 */
enum mon_status mon_gather_packed(const struct mon_bytes *parts,
    size_t part_count, struct mon_allocator *memory,
    struct mon_profile *profile);

/* Makes a whole mon.out.  Arcs in order of thread and callee pack best. */
enum mon_status mon_encode(const struct mon_profile *profile,
    struct mon_allocator *memory, struct mon_bytes *file);

/* Makes the classic part alone, with bias added to every address. */
enum mon_status mon_encode_classic(const struct mon_profile *profile,
    uint64_t bias, struct mon_allocator *memory, struct mon_bytes *file);

/* Whether the profile's ranges, if it is restricted, hold a place. */
bool mon_in_range(const struct mon_profile *profile, struct mon_place place);

/* Continues a CRC-32 (ISO 3309, as in zlib) that starts from 0. */
uint32_t mon_crc32(uint32_t crc, const void *data, size_t size);

/*
 * Stands in for a build id: a digest of the file bytes of an image's first
 * executable segment or, on Windows, section.
 */
void mon_code_id(const uint8_t *code, size_t size, uint8_t *id);

#endif
