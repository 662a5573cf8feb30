#include <string.h>

#include "arch.h"
#include "unwind/follow.h"

enum {
	MOST_FOLLOWED = 4000, /* instructions, on all paths together */
	FEW_FOLLOWED = 200,   /* if there is a clue to fall back on */
	LONGEST_PROLOGUE = 8, /* from the saving of fp to its setting */
	SHORTEST_CALL = 2,
	LONGEST_CALL = 8,
	LARGEST_FRAME = 1 << 29
};

enum outcome {
	GOES_ON,
	IS_LOST,
	HAS_RETURNED,
	HAS_OWN_FRAME
};

static const struct mon_rule unknown = {.kind = MON_RULE_TOO_HARD};
static const struct mon_rule first_fp = {0, MON_MACHINE_FP, MON_RULE_VALUE};
static const struct mon_rules at_entry = MON_MACHINE_ENTRY_RULES;
static const struct mon_rules by_frame_pointer = MON_MACHINE_FRAME_RULES;

static void
decode_at(struct mon_stack_reader *reader, uintptr_t address,
    struct mon_instruction *instruction)
{
	uint8_t code[MON_CODE_WINDOW];

	*instruction = (struct mon_instruction){.flow = MON_STOPS};
	if (reader->read_code(reader, address, code))
		mon_machine_decode(code, instruction);
}

bool
mon_follows_call(
    struct mon_stack_reader *reader, uintptr_t address, uintptr_t *callee)
{
	struct mon_instruction call;
	bool is_found = false;

	*callee = 0;
	for (unsigned size = SHORTEST_CALL;
	     size <= LONGEST_CALL && *callee == 0; size++) {
		decode_at(reader, address - size, &call);
		if (call.flow != MON_CALLS || call.size != size)
			continue;
		is_found = true;
		if (call.is_direct)
			*callee = address - size + (uintptr_t)call.distance;
	}
	return is_found;
}

static bool
is_same(struct mon_rule one, struct mon_rule other)
{
	return one.kind == other.kind && one.base == other.base &&
	    one.offset == other.offset;
}

static struct mon_rule
plus(struct mon_rule value, int32_t amount, enum mon_rule_kind kind)
{
	const int64_t sum = (int64_t)value.offset + amount;

	if (value.kind != MON_RULE_VALUE || sum < -LARGEST_FRAME ||
	    sum > LARGEST_FRAME)
		return unknown;
	return (struct mon_rule){(int32_t)sum, value.base, (uint8_t)kind};
}

/* A register's first store is the one that saves it for the caller. */
static void
make_move(struct mon_path *path, struct mon_move move)
{
	const struct mon_rule rule =
	    plus(move.base == MON_OTHER ? unknown : path->values[move.base],
		move.offset,
		move.kind == MON_SETS ? MON_RULE_VALUE : MON_RULE_STORED);
	struct mon_saved_value *saved = &path->saved[move.role];
	struct mon_rule *value = &path->values[move.role];
	const bool is_saved = saved->place.kind == MON_RULE_STORED;

	if (move.kind == MON_STORES) {
		if (!is_saved)
			*saved = (struct mon_saved_value){rule, *value};
	} else if (is_saved && is_same(rule, saved->place)) {
		*value = saved->value;
		saved->place = unknown;
	} else {
		*value = rule;
	}
}

/*
 * A call may never return, and then what follows is another function.  That one
 * would seem to return from a frame of no size, which no caller has.  Where
 * arguments are pushed, even the same function may go on with another sp.
 */
static void
note_call(struct mon_path *path)
{
	const struct mon_rule sp = path->values[MON_SP];

	path->values[MON_LINK] = unknown;
	if (sp.kind == MON_RULE_VALUE && sp.base == MON_MACHINE_SP &&
	    sp.offset + at_entry.cfa.offset >= path->least_cfa)
		path->least_cfa = sp.offset + at_entry.cfa.offset + 1;
	if (MON_ARCH_PUSHED_ARGUMENTS > 0)
		path->values[MON_SP] = unknown;
}

static enum outcome
check_return(const struct mon_path *path)
{
	const struct mon_rule sp = path->values[MON_SP];

	return sp.kind == MON_RULE_VALUE &&
		(sp.base != MON_MACHINE_SP || sp.offset >= path->least_cfa) &&
		path->values[MON_LINK].kind != MON_RULE_TOO_HARD ?
	    HAS_RETURNED :
	    IS_LOST;
}

/* False if the address was seen before, and has not been forgotten since. */
static bool
visit(struct mon_follower *follower, uintptr_t address)
{
	uint16_t *seen = &follower->visited[address % MON_MOST_VISITED];
	const uint16_t mark = (uint16_t)(address / MON_MOST_VISITED * 2 + 1);
	const bool is_new = *seen != mark;

	*seen = mark;
	return is_new;
}

/* Compilers put the likely way first, so a branch is left for later. */
static enum outcome
branch(struct mon_follower *follower, uintptr_t target, bool is_conditional)
{
	struct mon_path *path = &follower->path;

	if (!visit(follower, path->at))
		return IS_LOST;
	if (is_conditional && follower->fork_count < MON_MOST_FORKS) {
		follower->forks[follower->fork_count] = *path;
		follower->forks[follower->fork_count++].at = target;
	} else if (!is_conditional) {
		path->at = target;
	}
	return GOES_ON;
}

/*
 * Once the caller's fp is loaded from where fp points, the rest need not be
 * followed: generated code may drop its arguments in ways that cannot be.
 */
static bool
has_left_own_frame(const struct mon_path *path)
{
	return MON_MACHINE_FRAME_GIVES_SP &&
	    is_same(path->values[MON_FP],
		(struct mon_rule){
		    by_frame_pointer.cfa.offset + by_frame_pointer.fp.offset,
		    MON_MACHINE_FP, MON_RULE_STORED});
}

static enum outcome
follow_one(struct mon_stack_reader *reader, struct mon_follower *follower)
{
	struct mon_path *path = &follower->path;
	const uintptr_t start = path->at;
	struct mon_instruction next;

	decode_at(reader, start, &next);
	path->at += next.size;
	follower->has_used_fp |=
	    next.is_below_fp && is_same(path->values[MON_FP], first_fp);
	for (unsigned i = 0; i < next.move_count; i++)
		if (next.moves[i].role != MON_OTHER)
			make_move(path, next.moves[i]);
	if (has_left_own_frame(path))
		return HAS_OWN_FRAME;
	switch (next.flow) {
	case MON_CALLS:
		note_call(path);
		return GOES_ON;
	case MON_BRANCHES:
	case MON_JUMPS:
		return next.is_direct ?
		    branch(follower, start + (uintptr_t)next.distance,
			next.flow == MON_BRANCHES) :
		    IS_LOST;
	case MON_RETURNS:
		return check_return(path);
	default:
		return next.flow == MON_GOES_ON ? GOES_ON : IS_LOST;
	}
}

static void
begin_search(struct mon_follower *follower, uintptr_t start)
{
	follower->path = (struct mon_path){.at = start,
	    .values = {[MON_SP] = {0, MON_MACHINE_SP, MON_RULE_VALUE},
		[MON_FP] = first_fp},
	    .least_cfa = at_entry.cfa.offset};
	follower->fork_count = 0;
	follower->has_used_fp = false;
	memset(follower->visited, 0, sizeof(follower->visited));
}

static bool
take_fork(struct mon_follower *follower)
{
	if (follower->fork_count == 0)
		return false;
	follower->path = follower->forks[--follower->fork_count];
	return true;
}

/*
 * No function uses the fp that its caller left, so one that has made a call and
 * then finds a variable by fp has set it.  A leaf of V8's may use its caller's.
 */
static bool
has_shown_frame(
    const struct mon_follower *follower, const struct mon_position *position)
{
	return follower->has_used_fp && !position->is_interrupted;
}

static bool
follow_to_return(struct mon_stack_reader *reader, struct mon_follower *follower,
    const struct mon_position *position, struct mon_rules *rules)
{
	struct mon_path *path = &follower->path;
	enum outcome outcome = GOES_ON;

	begin_search(follower, position->registers.pc);
	if (!position->is_interrupted)
		note_call(path);
	for (int i = 0; outcome == GOES_ON &&
	     i < (has_shown_frame(follower, position) ? FEW_FOLLOWED :
							MOST_FOLLOWED);
	     i++)
		if ((outcome = follow_one(reader, follower)) == IS_LOST &&
		    take_fork(follower))
			outcome = GOES_ON;
	*rules = outcome == HAS_OWN_FRAME ?
	    by_frame_pointer :
	    (struct mon_rules){.cfa = path->values[MON_SP],
		.fp = path->values[MON_FP],
		.ra = path->values[MON_LINK]};
	return outcome == HAS_OWN_FRAME || outcome == HAS_RETURNED;
}

/* Whether fp points to where the path has saved it. */
static bool
has_made_frame(const struct mon_path *path)
{
	return path->values[MON_FP].kind == MON_RULE_VALUE &&
	    is_same(plus(path->values[MON_FP], 0, MON_RULE_STORED),
		path->saved[MON_FP].place);
}

static bool
saves_fp(struct mon_stack_reader *reader, uintptr_t address)
{
	struct mon_instruction first;

	decode_at(reader, address, &first);
	for (unsigned i = 0; i < first.move_count; i++)
		if (first.moves[i].kind == MON_STORES &&
		    first.moves[i].role == MON_FP &&
		    first.moves[i].base == MON_SP)
			return true;
	return false;
}

/*
 * For a function that never returns: seeks a prologue that leads to pc.  The
 * rules are by sp, so that the walk can see if fp bears out the frame's size.
 */
static bool
follow_from_prologue(struct mon_stack_reader *reader,
    struct mon_follower *follower, uintptr_t pc, struct mon_rules *rules)
{
	struct mon_path *path = &follower->path;
	int left = MOST_FOLLOWED;

	for (uintptr_t start = pc - 1; left-- > 0; start--) {
		if (!saves_fp(reader, start))
			continue;
		begin_search(follower, start);
		for (int i = 0; path->at != 0 && path->at != pc && left-- > 0;
		     i++)
			if ((follow_one(reader, follower) != GOES_ON ||
				(i >= LONGEST_PROLOGUE &&
				    !has_made_frame(path))) &&
			    !take_fork(follower))
				path->at = 0;
		if (path->at != pc || !has_made_frame(path) ||
		    path->values[MON_SP].kind != MON_RULE_VALUE)
			continue;
		*rules = by_frame_pointer;
		rules->cfa.base = MON_MACHINE_SP;
		rules->cfa.offset +=
		    path->values[MON_FP].offset - path->values[MON_SP].offset;
		return true;
	}
	return false;
}

enum mon_source
mon_follow_code(struct mon_stack_reader *reader, struct mon_follower *follower,
    const struct mon_position *position, struct mon_rules *rules)
{
	if (follow_to_return(reader, follower, position, rules))
		return MON_FROM_CODE_AHEAD;
	if (has_shown_frame(follower, position)) {
		*rules = by_frame_pointer;
		return MON_FROM_CLUES;
	}
	return MON_MACHINE_FRAME_GIVES_SP &&
		follow_from_prologue(
		    reader, follower, position->registers.pc, rules) ?
	    MON_FROM_CLUES :
	    MON_NO_RULES;
}
