# shellcheck shell=sh source=regress/libmon/helpers.sh
# What the plain back end does about ITIMER_PROF and its fatal signal.
. "$HERE/../libmon/helpers.sh"

[ "${SYSTEM-}" = posix ] || skip 'only the plain back end uses ITIMER_PROF'

# The new program is not profiled, and runs for many ticks.
check_exec() {
	once busy plain_cc -DBUSY -o busy "$HERE/itimer.c"
	build itimer.c -p "$@"
	for way in execl execle execlp execv execve execvp execvpe fexecve; do
		run_quietly PATH="/absent:$PWD:$PATH" ./prog $way
		equal "$(cat out)" 'two words' "output after $way"
	done
}

test_exec_does_not_pass_on_the_timer() { check_exec; }
test_exec_in_a_static_program() { check_exec -static; }

test_search_of_path() {
	build itimer.c -p
	mkdir locked
	: >locked/busy
	# shellcheck disable=SC2016 # a script, with no #! line
	echo 'echo "$2 $1"' >busy
	chmod +x busy
	run_quietly PATH="$PWD/locked::/absent" ./prog execvp
	equal "$(cat out)" 'words two' 'output of the script'
	run_quietly PATH="$PWD/locked" ./prog execvp
	equal "$(cat out)" 'Permission denied' error
	run_quietly PATH=/absent ./prog execvp
	equal "$(cat out)" 'No such file or directory' error
}

test_sampling_goes_on_after_a_failed_exec() {
	build itimer.c -p
	run_quietly ./prog fail
	report
	took after_failure 0.06 0.15
}

test_program_sees_its_own_sigprof_only() {
	build itimer.c -p
	run_quietly ./prog catch
	equal "$(cat out)" 1 'signals caught'
	report
	took with_handler 0.06 0.15
	exits $((128 + 27)) sh -c './prog die; exit $?'
}

test_tick_with_no_sender_is_a_tick() {
	build itimer.c -p
	run_quietly ./prog tick
}

test_sleeper_that_gets_the_ticks_is_not_blamed() {
	build itimer.c -p
	run_quietly ./prog sleep
	report --graph prog
	# One tick may truly find it on its way to sleep, and one on its way back.
	between "$(field samples)" 0 2 samples
}

test_guard_page_is_not_read() {
	defines __x86_64__ || skip 'the code is for x86-64'
	cat >guard.c <<-'EOF'
	#include <sys/mman.h>
	#include <ucontext.h>
	#include "spend.h"
	enum { SIZE = 1 << 17, PAGE = 1 << 12 };
	void spin_with_rbp(void *);
	__asm__(".text; spin_with_rbp: push %rbp; mov %rdi, %rbp;"
	    "mov $3000000, %ecx; 1: dec %ecx; jnz 1b; pop %rbp; ret");
	static char *stack;
	static void work(void) { SPEND(12) spin_with_rbp(stack + SIZE); }
	int main(void) {
		static ucontext_t first, second;
		stack = mmap(0, SIZE + PAGE, 3, MAP_PRIVATE | MAP_ANON, -1, 0);
		mprotect(stack + SIZE, PAGE, PROT_NONE);
		getcontext(&second);
		second.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
		second.uc_link = &first;
		makecontext(&second, work, 0);
		return swapcontext(&first, &second);
	}
	EOF
	moncc -p -I"$TOP/regress" -o prog guard.c
	run_quietly ./prog
	report
	between "$(field samples)" 1 1e9 samples
}

# With no frame pointers or counts, only the tables lead from the leaf to main.
test_tables_as_illumos_marks_them() {
	need readelf
	defines __x86_64__ || skip "the offsets are ELF64's"
	plain_cc -O1 -fomit-frame-pointer -c "$HERE/itimer.c"
	moncc -p -pthread -o prog itimer.o
	index=$(readelf -lW prog | awk '/^  [A-Z_]+ +0x/ {
	    if ($1 == "GNU_EH_FRAME") print n; n++ }')
	printf '\144' |
	    dd of=prog bs=1 seek=$((64 + 56 * index + 2)) conv=notrunc 2>/dev/null
	readelf -lW prog >segments
	lacks segments GNU_EH_FRAME
	run_quietly ./prog fail
	prof --format=folded prog >stacks 2>advice
	contains stacks 'main;after_failure[ ;]'
}
