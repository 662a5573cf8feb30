/*
 * Runs stepped() with x86's trap flag set, and unwinds from every instruction.
 * The truth is a list of the calls that were seen to be made.
 */
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "unwind/follow.h"

_Noreturn void finish(void);
void stepped(void);

enum {
	TRAP_FLAG = 0x100,
	LONGEST_CALL = 7,
	MOST_CALLS = 64
};

static struct {
	uintptr_t slot, address;
} calls[MOST_CALLS];
static size_t call_count;
static unsigned whole, marked, wrong;

static const ucontext_t *interrupted;
static struct mon_tables tables;
static uintptr_t code_low, code_high, stack_top;

static int
find_program(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)size, (void)unused;
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		const uintptr_t start = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_GNU_EH_FRAME)
			tables = (struct mon_tables){
			    (void *)start, segment->p_memsz, 0, UINTPTR_MAX};
		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
			code_low = start;
			code_high = start + segment->p_memsz;
		}
	}
	return 1;
}

static bool
is_code(uintptr_t address)
{
	return code_low <= address && address < code_high;
}

static const struct mon_code_facts *
code_at(struct mon_stack_reader *reader, const struct mon_position *position)
{
	static struct mon_follower follower;
	static struct mon_code_facts facts;

	facts.module = is_code(position->registers.pc);
	facts.source = mon_find_rules(&tables, position, &facts.rules) ?
	    MON_FROM_TABLES :
	    mon_follow_code(reader, &follower, position, &facts.rules);
	return &facts;
}

static bool
read_word(struct mon_stack_reader *reader, uintptr_t address, uintptr_t sp,
    uintptr_t *word)
{
	(void)reader, (void)sp;
	if (address < stack_top)
		*word = *(const uintptr_t *)address;
	return address < stack_top;
}

static bool
read_code(struct mon_stack_reader *reader, uintptr_t address,
    uint8_t code[MON_CODE_WINDOW])
{
	(void)reader;
	for (size_t i = 0; i < MON_CODE_WINDOW; i++)
		code[i] = is_code(address + i) ? ((uint8_t *)address)[i] : 0;
	return is_code(address);
}

static bool
read_register(
    struct mon_stack_reader *reader, unsigned number, uintptr_t *value)
{
	(void)reader;
	*value = mon_machine_register(interrupted, number);
	return true;
}

static void
note_calls(struct mon_registers now)
{
	static struct mon_registers before;
	const uintptr_t top = *(const uintptr_t *)now.sp;

	while (call_count > 0 && calls[call_count - 1].slot < now.sp)
		call_count--;
	if (now.sp == before.sp - sizeof(top) && top != now.pc &&
	    top - before.pc - 1 < LONGEST_CALL) {
		calls[call_count].slot = now.sp;
		calls[call_count++].address = top;
	}
	before = now;
}

/* Callers may be missing only after a gap. */
static unsigned *
verdict_on(const struct mon_stack *stack)
{
	unsigned *verdict = &whole;
	size_t left = call_count;

	for (size_t i = 1; i < stack->depth && left > 0; i++) {
		const struct mon_stack_frame *frame = &stack->frames[i];

		if (frame->kind == MON_GAP) {
			verdict = &marked;
			continue;
		}
		while (frame[-1].kind == MON_GAP && left > 0 &&
		    calls[left - 1].address != frame->address)
			left--;
		if (left > 0 && calls[--left].address != frame->address)
			return &wrong;
	}
	return left == 0 || verdict == &marked ? verdict : &wrong;
}

static void
take_step(int number, siginfo_t *info, void *context)
{
	static struct mon_stack_reader reader = {.code_at = code_at,
	    .read_word = read_word,
	    .read_code = read_code,
	    .read_register = read_register};
	static struct mon_stack stack;
	const struct mon_registers now = mon_machine_registers(context);

	(void)number, (void)info;
	if (now.pc == (uintptr_t)finish) {
		printf("%u whole, %u marked, %u wrong\n", whole, marked, wrong);
		exit(0);
	}
	interrupted = context;
	note_calls(now);
	mon_unwind(&reader, now, &stack);
	++*verdict_on(&stack);
}

static void
begin_stepping(int number, siginfo_t *info, void *context)
{
	(void)number, (void)info;
	((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
	sigaction(SIGTRAP,
	    &(struct sigaction){
		.sa_sigaction = take_step, .sa_flags = SA_SIGINFO},
	    NULL);
}

/* take_step() never lets it run. */
void
finish(void)
{
	abort();
}

int
main(int count, char **arguments)
{
	(void)count;
	stack_top = (uintptr_t)arguments;
	dl_iterate_phdr(find_program, NULL);
	sigaction(SIGTRAP,
	    &(struct sigaction){
		.sa_sigaction = begin_stepping, .sa_flags = SA_SIGINFO},
	    NULL);
	__asm__ volatile("int3" ::: "memory");
	stepped();
	return 1;
}
