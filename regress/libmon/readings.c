/*
 * Feeds clock readings to libmon/sample, and prints what it decides.  All times
 * are in microseconds.  The lines of input are:
 *
 *	begin PERIOD TICK CLOCKS	a thread's timer is armed
 *	open CLOCKS			and its event opened
 *	tick|event CLOCKS		a signal, which prints a line
 *	held|handled			the next one has waited behind a mask
 *	walked CPU			a long walk has ended
 *	end CPU REMAINDER		it ends; prints the new remainder
 *	watch CLOCKS			for a system that looks at threads
 *	user|call|wait CLOCKS		a look, which prints a line
 *
 * CLOCKS is "WALL CPU TICKED USER SLEEPS PREEMPTIONS"; those left out are 0.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sample/looks.h"
#include "sample/sampler.h"

enum {
	US = 1000,
	JUNK = 123456789
};

static struct mon_sampler sampler;
static struct mon_looks looks;
static enum mon_delay delay;

static uint64_t
next_number(void)
{
	const char *word = strtok(NULL, " \t\n");

	return word != NULL ? strtoumax(word, NULL, 10) : 0;
}

static struct mon_clocks
next_clocks(void)
{
	struct mon_clocks clocks;

	clocks.wall_ns = next_number() * US;
	clocks.cpu_ns = next_number() * US;
	clocks.ticked_ns = next_number() * US;
	clocks.ticked_user_ns = next_number() * US;
	clocks.sleeps = next_number();
	clocks.preemptions = next_number();
	return clocks;
}

static void
print(const char *label, uint64_t ns)
{
	printf("%s%" PRIu64, label, ns / US);
}

/* What was not asked for is junk, as it may be in the runtime. */
static void
take_signal(bool is_event)
{
	const struct mon_signal signal = {is_event, delay};
	const unsigned needs = mon_sampler_needs(&sampler, signal);
	struct mon_clocks clocks = next_clocks();
	struct mon_decision decision;

	if ((needs & MON_READ_TICKED) == 0)
		clocks.ticked_ns = clocks.ticked_user_ns + JUNK;
	if ((needs & MON_READ_SWITCHES) == 0)
		clocks.sleeps = JUNK;
	decision = mon_sampler_decide(&sampler, signal, &clocks);
	delay = MON_ON_TIME;
	if (decision.is_sample)
		print("", mon_sampler_collect(&sampler, clocks.wall_ns));
	else
		printf("-");
	if (decision.wants_event != sampler.has_event) {
		fputs(decision.wants_event ? " open" : " close", stdout);
		mon_sampler_set_event(&sampler, decision.wants_event, &clocks);
	}
	if (decision.resets_timer)
		print(" timer=", mon_sampler_setting(&sampler).first_ns);
	if (decision.masked_ns != 0)
		print(" masked=", decision.masked_ns);
	if (decision.in_step_score != 0)
		print(" score=", decision.in_step_score);
	printf("\n");
}

static void
take_look(enum mon_activity activity)
{
	const struct mon_clocks clocks = next_clocks();

	mon_looks_advance(&looks, &clocks);
	if (mon_looks_find_rest(&looks))
		printf("rests");
	else
		print("", mon_looks_weigh(&looks, activity));
	printf("\n");
}

static bool
set_up(const char *command)
{
	struct mon_clocks clocks;

	if (strcmp(command, "begin") == 0) {
		const uint64_t period_ns = next_number() * US;
		const uint64_t tick_ns = next_number() * US;

		clocks = next_clocks();
		mon_sampler_begin(&sampler, period_ns, tick_ns, &clocks);
	} else if (strcmp(command, "open") == 0) {
		clocks = next_clocks();
		mon_sampler_set_event(&sampler, true, &clocks);
	} else if (strcmp(command, "watch") == 0) {
		clocks = next_clocks();
		looks = mon_looks_begin(&clocks);
	} else if (strcmp(command, "held") == 0) {
		delay = MON_HELD_BY_PROGRAM;
	} else if (strcmp(command, "handled") == 0) {
		delay = MON_HELD_FOR_HANDLER;
	} else if (strcmp(command, "walked") == 0) {
		mon_sampler_walked_long(&sampler, next_number() * US);
	} else {
		return false;
	}
	return true;
}

static bool
obey(const char *command)
{
	if (strcmp(command, "tick") == 0 || strcmp(command, "event") == 0) {
		take_signal(*command == 'e');
	} else if (strcmp(command, "user") == 0) {
		take_look(MON_IN_USER_CODE);
	} else if (strcmp(command, "call") == 0) {
		take_look(MON_IN_SYSTEM_CALL);
	} else if (strcmp(command, "wait") == 0) {
		take_look(MON_IN_WAIT);
	} else if (strcmp(command, "end") == 0) {
		const uint64_t cpu_ns = next_number() * US;

		print("",
		    mon_weights_add_remainder(
			&sampler.weights, cpu_ns, next_number() * US));
		printf("\n");
	} else {
		return set_up(command);
	}
	return true;
}

int
main(void)
{
	char line[200];

	while (fgets(line, sizeof(line), stdin) != NULL) {
		const char *command = strtok(line, " \t\n");

		if (command != NULL && !obey(command)) {
			fprintf(stderr, "%s: no such command\n", command);
			return 1;
		}
	}
	return 0;
}
