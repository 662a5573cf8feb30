# shellcheck shell=sh
# What becomes of functions and calls under the optimizer.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

check_every_call() {
	need "$1"
	cat >calls.c <<-'EOF'
	static int idle(int n) { return n; }
	static int twin(int n) { return n; }
	static int down(int n, int step) { return n ? down(n - step, step) : 0; }
	int tail(int n) { return twin(n); }
	int main(void) {
		for (int i = 0; i < 40; i++)
			idle(i), tail(i);
		return down(99, 1);
	}
	EOF
	for flags in -O -O1 '-O3 --every-call' '-O2 -flto --every-call'; do
		# shellcheck disable=SC2086
		with "$1" $flags -p -c calls.c
		with "$1" -p calls.o
		./a.out
		for expected in idle:40 twin:40 tail:40 down:100; do
			equal "$(calls "${expected%:*}" a.out)" "${expected#*:}" \
			    "${expected%:*} with $flags"
		done
		objdump --disassemble=tail a.out >code
		contains code '[[:space:]](callq?|bl|jal|brasl)[[:space:]].*<twin[+>]'
	done
	equal "$(echo ./*.profraw)" './*.profraw' "stray files"
	with "$1" -O -O2 -p calls.c
	./a.out
	equal "$(calls idle a.out)" '' "idle when -O2 comes last"
}

test_every_call() {
	check_every_call gcc
}

test_every_call_clang() {
	check_every_call clang
}

check_source_order() {
	need "$1"
	cat >order.c <<-'EOF'
	#define KEEP __attribute__((noinline))
	volatile int sink;
	void f4(void);
	KEEP void f1(void) { f4(); sink = 1; }
	static KEEP void f2(void) { sink = 2; }
	static KEEP void f3(void) { sink = 3; }
	int main(void) { f1(); f2(); f3(); }
	KEEP __attribute__((cold)) void f4(void) { sink = 4; }
	void f5(void) { sink = 5; }
	EOF
	with "$1" -O2 -p order.c
	equal "$(nm -n a.out | awk '$3 ~ /^(f[1-5]|main)$/ { print $3 }' | xargs)" \
	    'f1 f2 f3 main f4 f5' order
	./a.out
	equal "$(calls f2 a.out) $(calls f3 a.out)" '1 1' "calls of f2 and f3"
}

test_source_order() {
	check_source_order gcc
}

test_source_order_clang() {
	check_source_order clang
}

# The range is used before its functions are defined, and holds a static one.
test_range_under_clang() {
	need clang
	cat >range.c <<-'EOF'
	#include <mon.h>
	#include <stdio.h>
	int first(void), after(void);
	static int inner();
	char *text = "} not_this() {", brace = '{';
	int main(void) { monitor(first, after, 0, 0, 0); first(); return after(); }
	int first(void) { return inner(1, puts); }
	static int inner(n, f) int n; int (*f)(); { return n + !f; }
	int after(void) { return 0; }
	int first(void);
	EOF
	with clang -O -p -w -MD -c -o object.o range.c
	with clang -p object.o
	./a.out
	equal "$(calls first a.out) $(calls inner a.out)" '1 1' "calls in the range"
	equal "$(echo ./*.d)" ./object.d "dependency files"
}

check_lto() {
	need "$1"
	write_program
	"$1" -O2 -flto main.c leaf.c 2>err ||
	    skip "$1 alone cannot link with -flto: $(head -n 1 err)"
	with "$1" -O2 -flto -p -o whole main.c leaf.c
	with "$1" -O2 -flto -p -c main.c leaf.c
	with "$1" -O2 -flto -p -o parts main.o leaf.o
	for program in whole parts; do
		./$program
		equal "$(calls main $program)" 1 "calls of main in $program"
	done
}

test_lto() {
	check_lto gcc
}

test_lto_clang() {
	check_lto clang
}

test_frame_pointer_omitted() {
	need gcc clang
	write_program
	for compiler in gcc clang; do
		with $compiler -O2 -p -fomit-frame-pointer main.c leaf.c
		counts_leaf a.out
	done
}

test_timed_replaces_p() {
	write_program
	moncc -p --timed -c main.c leaf.c
	nm leaf.o >symbols
	contains symbols 'U __cyg_profile_func_enter$'
	lacks symbols 'mcount|fentry'
	moncc --timed -p main.o leaf.o
	counts_leaf a.out
}

# mix has more live values than a call preserves.  gcc's -fipa-ra would keep the
# others in registers that next does not use, and that its pad does.
test_optimize_in_the_source_keeps_values_slow() {
	need gcc
	cat >mix.h <<-'EOF'
	int printf(const char *, ...);
	typedef unsigned long word;
	static __attribute__((MARK)) word next(word n) { return 5 * n + 3; }
	__attribute__((MARK)) word mix(const word *in, int rounds) {
		word a = in[0], b = in[1], c = in[2], d = in[3], e = in[4];
		word f = in[5], g = in[6], h = in[7];
		while (rounds-- > 0)
			a ^= next(h), b += a, c ^= b, d += c, e ^= d, f += e, g ^= f, h += g;
		return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
	}
	word seeds[] = {2, 3, 5, 7, 11, 13, 17, 19};
	int main(int count, char **words) { return printf("%lu\n", mix(seeds, 30 * count)) < 0; }
	EOF
	printf '%s\n' '#pragma GCC optimize("O3")' '#define MARK noinline' \
	    '#include "mix.h"' >pragma.c
	printf '%s\n' '#define MARK noinline, optimize("O3")' \
	    '#include "mix.h"' >attribute.c
	gcc -o plain pragma.c
	for source in pragma.c attribute.c; do
		for flags in -O0 -O -O2 '-O2 -fipa-ra' '-O2 -flto'; do
			# shellcheck disable=SC2086
			with gcc $flags -p $source
			equal "$(./a.out)" "$(./plain)" "output of $source with $flags"
		done
	done
}
