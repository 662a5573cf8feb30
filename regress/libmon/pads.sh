# shellcheck shell=sh source=regress/libmon/helpers.sh
# Pads count exactly what the hook would, and seldom call it.
. "$HERE/helpers.sh"

need_pads() {
	defines __x86_64__ || skip "only x86-64 has pads"
	echo 'void f(void) {}' >room.c
	moncc -p -c room.c
	grep -q monpad room.o || skip "this $CC is too old to leave room for pads"
}

# build_watched [FLAG ...]
build_watched() {
	need_pads
	once pads.o moncc -p -c "$HERE/pads.c"
	moncc -p -o prog pads.o -Wl,--wrap=_mcount -pthread -ldl "$@"
}

both_called() {
	report "${2:-prog}" ${3:+"$3"}
	called leaf "$1"
	called pointed_at "$1"
}

# write_graph SEED: part0.c to part2.c hold functions that call one another at
# random: directly, through pointers, in tail position and by way of qsort.
# The program runs them in three threads, and prints its own count of each.
write_graph() {
	awk -v seed="$1" -v n=36 '
	function pick(limit) {
		seed = (seed * 1103 + 12345) % 65521
		return int(seed / 7) % limit
	}
	function callee(f) { return f + 1 + pick(n - f - 1) }
	function call(f,    g, kind) {
		g = callee(f)
		kind = pick(4)
		if (kind == 0)
			return "table[" g "](a, b)"
		if (kind == 1 && g + 1 < n)
			return "table[" g " + depth++ % 2](a, b)"
		return "f" g "(a, b)"
	}
	BEGIN {
		print "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>" >"graph.h"
		print "typedef int function(const void *a, const void *b);" >"graph.h"
		print "extern function *table[]; extern long seen[];" >"graph.h"
		print "extern __thread unsigned depth;" >"graph.h"
		for (f = 0; f < n; f++)
			print "__attribute__((noinline)) function f" f ";" >"graph.h"
		for (part = 0; part < 3; part++)
			print "#include \"graph.h\"" >"part" part ".c"
		for (f = 0; f < n; f++) {
			file = "part" pick(3) ".c"
			print "int f" f "(const void *a, const void *b) {" >file
			print "__sync_fetch_and_add(&seen[" f "], 1);" >file
			if (f < n - 1 && pick(5) == 0)
				print "{ char pair[2]; qsort(pair, 2, 1, f" callee(f) "); }" >file
			for (i = f < n - 1 ? 1 + pick(3) : 0; i > 0; i--)
				print call(f) ";" >file
			print "return " (f < n - 1 && pick(2) ? call(f) : 0) "; }" >file
			list = list "f" f ", "
		}
		print "function *table[] = {" list "}; long seen[" n "];" >"part0.c"
		print "__thread unsigned depth;" >"part0.c"
		print "static void *work(void *unused) { int i;" >"part0.c"
		print "for (i = 0; i < 200; i++) table[i % " n "](0, 0);" >"part0.c"
		print "return unused; }\nint main(void) { pthread_t t[2]; int i;" >"part0.c"
		print "for (i = 0; i < 2; i++) pthread_create(&t[i], 0, work, 0);" >"part0.c"
		print "work(0); for (i = 0; i < 2; i++) pthread_join(t[i], 0);" >"part0.c"
		print "for (i = 0; i < " n "; i++) printf(\"f%d %ld\\n\", i, seen[i]);" >"part0.c"
		print "return 0; }" >"part0.c"
	}'
}

# graph_counts FILE [FLAG ...]: links and runs the graph, and lists its arcs.
graph_counts() {
	list=$1
	shift
	moncc -p -shared -o part2.so part2.o "$@"
	moncc -p -o prog part0.o part1.o "$PWD/part2.so" -pthread "$@"
	run_quietly ./prog
	report --graph prog
	sed -n 's/.*\("caller":.*"callee":"f[0-9].*"calls":[1-9][0-9]*\).*/\1/p' \
	    rows | sort >"$list"
	sed -n 's/^"name":"\(f[0-9]*\)[."].*"calls":\([0-9]*\).*/\1 \2/p' rows |
	    awk '{ sum[$1] += $2 } END { for (f in sum) print f, sum[f] }' |
	    sort >counted
	sort out | cmp - counted
}

check_graph() {
	need_pads
	write_graph "$1"
	shift
	moncc -p -O2 "$@" -c part0.c part1.c
	moncc -p -O2 "$@" -fPIC -c part2.c
	graph_counts by_hook --hook-only
	cp prog unfilled
	graph_counts by_pads
	! cmp -s prog unfilled || fail "no pad was filled in"
	between "$(grep -c '' by_hook)" 60 1000 arcs
	diff by_hook by_pads
}

test_same_arcs_as_the_hook() {
	check_graph 1
}

test_same_arcs_as_the_hook_clang() {
	use_clang
	check_graph 2
}

test_same_arcs_with_unusual_flags() {
	need_toolchain -fcf-protection -fno-plt
	check_graph 3 -fcf-protection -fno-plt -pipe -g
}

test_every_way_of_linking_slow() {
	for flags in -no-pie -static '-fuse-ld=gold -Wl,--gc-sections' \
	    '-fuse-ld=lld -Wl,--gc-sections'; do
		# shellcheck disable=SC2086
		(need_toolchain $flags) >/dev/null || continue
		# shellcheck disable=SC2086
		build_watched $flags
		run_quietly ./prog ordinary
		both_called 5000
	done
	build_watched -s
	run_quietly ./prog ordinary
}

test_counts_survive_a_kill() {
	build_watched
	# shellcheck disable=SC2086
	exits 137 $RUN ./prog killed
	both_called 5000 prog "$(echo ./*.live)"
}

test_pause_reaches_other_threads() {
	build_watched
	run_quietly ./prog paused_by_another
	both_called 101000
}

test_restart_clears_counters_and_keeps_to_the_range() {
	build_watched
	run_quietly ./prog restarted
	report
	called pointed_at 5000
	called leaf 0
}

test_areas_pass_from_thread_to_thread() {
	build_watched
	run_quietly ./prog one_thread_after_another
	both_called 30000
}

test_large_image_counts_by_the_hook_at_first() {
	need_pads
	awk 'BEGIN { while (i++ < 600) print "void idle" i "(void) {}" }' >idle.c
	build_watched idle.c
	run_quietly ./prog earned
	both_called 5000
}

test_null_return_address() {
	need_pads
	build_watched
	run_quietly ./prog null_return_address
	report
	called never_returns 1
}

test_more_libraries_than_slots() {
	build_watched
	echo 'static void inner(void) {}
	void entry(void) { inner(); inner(); inner(); }' >library.c
	moncc -p -shared -fPIC -o 0.so library.c
	for i in $(seq 39); do
		cp 0.so "$i.so"
	done
	run_quietly ./prog many_libraries ./*.so
	report
	called inner 120
}

test_calls_go_where_the_linker_sent_them() {
	need_pads
	cat >main.c <<-'EOF'
	int wrapped(void), interposed(void), __real_wrapped(void), from_library(void);
	__attribute__((weak)) int overridden(void) { return 100; }
	int __wrap_wrapped(void) { return __real_wrapped() + 1; }
	int interposed(void) { return 4; }
	int main(void) {
		int sum = 0, i;
		for (i = 0; i < 10; i++)
			sum += wrapped() + overridden() + from_library();
		return sum != 150;
	}
	EOF
	echo 'int wrapped(void) { return 2; }' >wrapped.c
	echo 'int overridden(void) { return 8; }' >unhooked.c
	echo 'int interposed(void) { return 200; }
	int from_library(void) { return interposed(); }' >library.c
	plain_cc -c unhooked.c
	moncc -p -shared -fPIC -o library.so library.c
	moncc -p -o prog main.c wrapped.c unhooked.o "$PWD/library.so" \
	    -Wl,--wrap=wrapped
	run_quietly ./prog
	report --graph prog
	equal "$(arc calls __wrap_wrapped wrapped)" 10 "calls of wrapped"
	called interposed 10 prog
	called overridden 0
}

# An object that moncc has not linked needs nothing but some hook.
test_another_hook_sees_every_call() {
	need_pads
	echo 'static void inner(void) {}
	void entry(void) { int i; for (i = 0; i < 99; i++) inner(); }' >library.c
	cat >host.c <<-'EOF'
	long calls;
	void entry(void);
	__asm__(".text; .globl __fentry__; .type __fentry__, @function\n"
	    "__fentry__: incq calls(%rip); ret");
	int main(void) { entry(); return calls; }
	EOF
	moncc -p -c library.c
	plain_cc -o host host.c library.o
	exits 100 ./host
}

# The linker is not told to export anything.
test_plugin_reaches_a_runtime_linked_by_hand() {
	need_pads
	defines __GLIBC__ || skip 'only glibc makes linkers export the hooks'
	echo 'static void inner(void) {}
	void entry(void) { int i; for (i = 0; i < 99; i++) inner(); }' >library.c
	echo '#include <dlfcn.h>
	int main(void) {
		((void (*)(void))dlsym(dlopen("./library.so", RTLD_NOW), "entry"))();
		return 0;
	}' >host.c
	moncc -p -shared -fPIC -o library.so library.c
	plain_cc -pg -o prog host.c "$BUILD/lib/libmon.a" -ldl -lrt -pthread
	run_quietly ./prog
	report
	called inner 99
}

test_resolver_runs_before_thread_local_storage() {
	need_pads
	defines __GLIBC__ || skip "musl has no ifunc"
	need_toolchain -static
	cat >resolved.c <<-'EOF'
	static int chosen(void) { return 0; }
	static void *choose(void) { return chosen; }
	static void *resolve(void) { return choose(); }
	int function(void) __attribute__((ifunc("resolve")));
	int main(void) { return function() + function(); }
	EOF
	moncc -p -static -o prog resolved.c
	run_quietly ./prog
	report
	called chosen 2
}

test_nested_function_keeps_its_frame_and_caller() {
	defines __x86_64__ || skip "this case is about the hooks of x86-64"
	! defines __clang__ || skip "clang has no nested functions"
	cat >nested.c <<-'EOF'
	int main(void) {
		volatile int total = 0;
		int i;
		__attribute__((noinline)) void add(int n) { total += n; }
		for (i = 0; i < 10; i++)
			add(i);
		return total != 45;
	}
	EOF
	for flags in -O0 '-O2 -g'; do
		# shellcheck disable=SC2086
		moncc -p $flags -o prog nested.c
		run_quietly ./prog
		report --graph prog
		equal "$(arc calls main 'add[^"]*')" 10 "calls with $flags"
	done
}

test_convention_that_keeps_r10() {
	defines __x86_64__ || skip "this case is about the hooks of x86-64"
	defines __clang__ || use_clang
	cat >kept.c <<-'EOF'
	__attribute__((preserve_most, noinline)) void rare(void) { __asm__(""); }
	int main(void) {
		long changed = 0;
		for (int i = 0; i < 10; i++) {
			register long value __asm__("r10") = i;
			__asm__ volatile("" : "+r"(value));
			rare();
			__asm__ volatile("" : "+r"(value));
			changed += value != i;
		}
		return changed;
	}
	EOF
	moncc -p -O2 -o prog kept.c
	run_quietly ./prog
	report --graph prog
	equal "$(arc calls main rare)" 10 "calls of rare"
}
