# shellcheck shell=sh
# Flags and source that work without moncc work the same with it.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# same_files COMPILER ARGUMENT ...: both builds leave the same names, messages
# and dependencies.
same_files() {
	compiler=$1
	shift
	for side in plain profiled; do
		rm -rf $side && mkdir -p $side/out $side/tmp && cp main.c leaf.c $side
	done
	(cd plain && "$compiler" "$@" >../plain.said 2>&1) || return 0
	(cd profiled && TMPDIR=$PWD/tmp with "$compiler" -p "$@" >../profiled.said 2>&1)
	# clang 8 leaves these among its temporary files.
	[ -n "$(find plain -name '*.dwo')" ] || rm -f profiled/*.dwo
	for side in plain profiled; do
		(cd $side && find . ! -name '*.o' | sort &&
		    find . -name '*.d' | sort | xargs -r cat) >>$side.said
	done
	diff plain.said profiled.said || fail "they differ with $*"
}

check_side_files() {
	need "$1"
	write_program
	for flags in '-MD -o out/prog' -MMD '-MD -MF deps.d -MT all' \
	    '--coverage -o out/prog' '-g -gsplit-dwarf' '-c -MD' \
	    '-fstack-usage -c' '-save-temps -o prog'; do
		# shellcheck disable=SC2086
		same_files "$1" -O2 $flags main.c ./leaf.c
	done
}

test_side_files_slow() {
	check_side_files gcc
	same_files gcc -fstack-usage -o out/prog main.c leaf.c
}

test_side_files_clang() { check_side_files clang; }

test_errors_of_every_file_are_shown_once() {
	echo 'int f(void) { return first; }' >main.c
	echo 'int g(void) { return second; }' >leaf.c
	mkdir tmp
	exits 1 "$CC" -O2 main.c leaf.c
	mv err expected
	exits 1 env TMPDIR="$PWD/tmp" "$BUILD/bin/moncc" -O2 -p main.c leaf.c
	cmp err expected
	equal "$(ls tmp)" '' 'temporary files'
}

test_interruption_leaves_no_files() {
	write_program
	mkdir tmp
	cat >slow <<-EOF
	#!/bin/sh
	case "\$*" in *' -c '*) kill -TERM \$PPID && exit 1 ;; esac
	exec $CC "\$@"
	EOF
	chmod +x slow
	exits 143 env TMPDIR="$PWD/tmp" MONCC=./slow "$BUILD/bin/moncc" -p main.c leaf.c
	equal "$(ls tmp)" '' 'temporary files'
}

check_precompiled_header() {
	need "$1"
	write_program
	echo 'enum { THREE = 3 };' >three.h
	echo 'int leaf(int n) { return THREE * n; }' >leaf.c
	with "$1" -O2 -p -x c-header -o three.h.gch three.h
	exits 0 with "$1" -O2 -p -Winvalid-pch -include three.h main.c leaf.c
	equal "$(cat err)" '' stderr
	counts_leaf a.out
}

test_precompiled_header_slow() { check_precompiled_header gcc; }
test_precompiled_header_clang() { check_precompiled_header clang; }

test_partial_link_of_sources() {
	write_program
	moncc -O2 -p -r -nostdlib -o both.o main.c leaf.c
	moncc -p both.o
	counts_leaf a.out
}

test_default_dialect_stands() {
	need_new_gcc
	echo 'long version(void) { return __STDC_VERSION__; }' >new.c
	echo 'sum(a, b) { return twice(a) + b; } twice(n) { return n + n; }' >old.c
	"$new_gcc" -O2 -S -o plain.s new.c
	with "$new_gcc" -O2 -p -S new.c old.c 2>said
	contains new.s "$(sed -n 's/.*\(20[0-9]\{4\}\), .*/\1/p' plain.s), "
	contains old.s '^sum:'
	lacks said 'new\.c|error'
	exits 1 with "$new_gcc" -p -Werror=implicit-function-declaration -c old.c
}

test_probes_get_the_compilers_answer() {
	need_new_gcc
	mkdir -p old CMakeFiles/CMakeScratch/try
	printf '%s\n' '#define PACKAGE_URL ""' 'int main () { return undeclared(); }' |
	    tee CMakeFiles/CMakeScratch/try/src.c ordinary.c >conftest.c
	echo 'main() { exit(0); }' >old/conftest.c
	for source in conftest.c CMakeFiles/CMakeScratch/try/src.c; do
		exits 1 with "$new_gcc" -p -c $source
		contains err 'error: implicit declaration'
	done
	exits 1 with "$new_gcc" -p -c -x c - -o piped.o <ordinary.c
	exits 1 with "$new_gcc" -p -c ordinary.c -o /dev/null
	with "$new_gcc" -w -p -c ordinary.c old/conftest.c
}

# Each needs something that moncc would otherwise change.
check_concessions() {
	need "$1"
	cat >alias.c <<-'EOF'
	int value;
	extern int other __attribute__((alias("value")));
	int main(void) { other = 3; return *(volatile int *)&value != 3; }
	EOF
	cat >constant.c <<-'EOF'
	void refuse(void) __attribute__((error("not folded")));
	static inline void check(int n) { if (n != 1) refuse(); }
	int main(void) { check(1); return 0; }
	EOF
	for source in alias.c constant.c; do
		"$1" -O -o plain $source 2>said || continue
		exits 0 with "$1" -O -p $source
		cmp err said
		./a.out
		equal "$(calls main a.out)" 1 "calls of main in $source"
	done
}

test_concessions() { check_concessions gcc; }
test_concessions_clang() { check_concessions clang; }

test_compiler_that_refuses_hooks() {
	write_program
	cat >fussy <<-EOF
	#!/bin/sh
	case " \$*" in *' -c '*' -p'* | *' -c '*-fpatchable*)
		echo 'error: no hooks here' >&2 && exit 1 ;;
	esac
	exec $CC "\$@"
	EOF
	chmod +x fussy
	exits 0 with ./fussy -p -c leaf.c
	equal "$(cat err)" \
	    'moncc: leaf.c: its calls will not be counted: error: no hooks here' stderr
	moncc -p main.c leaf.o
	./a.out
	equal "$(calls main a.out)/$(calls leaf a.out)" 1/ calls
}

# counts_with COMPILER FLAG ...: if the plain build works.
counts_with() {
	compiler=$1
	shift
	{ "$compiler" -O2 "$@" -o plain main.c leaf.c && ./plain; } >expected 2>&1 ||
	    return 0
	exits 0 with "$compiler" -O2 -p "$@" main.c leaf.c
	cmp err expected || fail "other messages with $*: $(cat err)"
	counts_leaf a.out
}

check_unusual_flags() {
	need "$1"
	write_program
	echo '__attribute__((noinline)) int leaf(int n) {
		__asm__ volatile("" : "+r"(n)); return 3 * n; }' >leaf.c
	for flags in '-masm=intel -fno-pie -no-pie' '-g -gz' -g3 \
	    '-gdwarf-4 -fcf-protection' '-fno-ident -fno-plt' -mno-red-zone \
	    '-mcmodel=large -fno-pie -no-pie' -mcmodel=medium -static-pie \
	    '-ffunction-sections -fdata-sections -Wl,--gc-sections' \
	    -fno-asynchronous-unwind-tables -fno-dwarf2-cfi-asm -fsanitize=undefined \
	    -fstack-clash-protection '-flto -g' -fpatchable-function-entry=7,2 \
	    '-Wall -Wextra -Winline -Wpedantic -Werror'; do
		# shellcheck disable=SC2086
		counts_with "$1" $flags
	done
}

test_unusual_flags_slow() { check_unusual_flags gcc; }
test_unusual_flags_clang() { check_unusual_flags clang; }

# gcc 12 and older write the call of the hook in the other syntax.
check_intel_syntax() {
	need "$1"
	need_x86_64
	cat >intel.cc <<-'EOF'
	__attribute__((noinline)) inline long shared(long n) {
		__asm__("add %0, 3" : "+r"(n));
		return n;
	}
	int main(int count, char **) { return shared(shared(count)) != 7; }
	EOF
	echo 'int zero;' >empty.cc
	{ "$1" -O2 -masm=intel intel.cc && ./a.out; } 2>err ||
	    skip "this $1 reads asm statements in the other syntax"
	for level in -O2 '-O0 -g'; do
		# shellcheck disable=SC2086
		exits 0 with "$1" $level -p -masm=intel -fPIE -pie intel.cc empty.cc
		if ! accepts "$1" -fcallgraph-info && [ -s err ]; then
			contains err '^moncc: intel.cc: its calls will not be counted: '
			continue
		fi
		equal "$(cat err)" '' stderr
		./a.out
		equal "$(calls _Z6sharedl a.out)" 2 "calls with $level"
	done
}

test_intel_syntax() { check_intel_syntax g++; }
test_intel_syntax_clang() { check_intel_syntax clang++; }

check_own_room() {
	need "$1"
	accepts "$1" -fpatchable-function-entry=1 || skip "this $1 leaves no room"
	cat >room.c <<-'EOF'
	extern unsigned char *__start___patchable_function_entries[],
	    *__stop___patchable_function_entries[];
	__attribute__((patchable_function_entry(1), noinline))
	int mine(int n) { return n + 1; }
	int main(int count, char **words) {
		unsigned char **list = __start___patchable_function_entries;
		return mine(count) != 2 || **list != 0x90 ||
		    __stop___patchable_function_entries - list != ROOMS;
	}
	EOF
	for flags in -DROOMS=1 '-DROOMS=2 -fpatchable-function-entry=1'; do
		# shellcheck disable=SC2086
		with "$1" -O2 -p $flags room.c
		./a.out
		equal "$(calls mine a.out)" 1 "calls with $flags"
	done
}

test_own_room() { need_x86_64 && check_own_room gcc; }
test_own_room_clang() { need_x86_64 && check_own_room clang; }

# gold gives more stack to a function that calls code without such checks.
check_split_stack() {
	need_x86_64
	need_linker "$1" gold
	cat >deep.c <<-'EOF'
	int snprintf(char *, unsigned long, const char *, ...);
	__attribute__((noinline)) int down(int n) {
		volatile char room[3000];
		room[0] = 0;
		if (WIDE)
			snprintf((char *)room, 99, "%.0f", 0.0);
		return n == 0 ? 0 : down(n - 1) + 1 + room[0] - WIDE * '0';
	}
	int main(void) { return down(4999) != 4999; }
	EOF
	"$1" -fsplit-stack -DWIDE=0 deep.c 2>err ||
	    skip "this $1 cannot link with -fsplit-stack"
	for flags in '-DWIDE=0 -fuse-ld=bfd' '-DWIDE=1 -fuse-ld=gold'; do
		for how in -O2 '-O0 -g' '-O2 --hook-only'; do
			# shellcheck disable=SC2086
			exits 0 with "$1" -p $how -fsplit-stack $flags deep.c
			./a.out
			if [ -s err ]; then
				equal "$(grep -c '' err)" 1 'lines on stderr'
				contains err 'deep.c: .*not be counted: -fsplit-stack'
				equal "$(calls down a.out)" '' calls
			else
				equal "$(calls down a.out)" 5000 "calls with $how $flags"
			fi
		done
	done
}

test_split_stack_slow() { check_split_stack gcc; }
test_split_stack_clang() { check_split_stack clang; }

test_flags_that_need_lto_clang() {
	need clang++
	need_linker clang++ lld
	cat >virtual.cc <<-'EOF'
	struct Base { virtual int value() = 0; };
	struct One : Base { int value() override; };
	__attribute__((noinline)) int One::value() { __asm__ volatile(""); return 1; }
	int main() { One one; Base *volatile base = &one; return base->value() != 1; }
	EOF
	tried=0
	for flags in -fwhole-program-vtables -fvirtual-function-elimination \
	    '-fsanitize=cfi-vcall -fvisibility=hidden -fno-sanitize-blacklist'; do
		# shellcheck disable=SC2086
		set -- -O2 -flto -fuse-ld=lld $flags virtual.cc
		clang++ "$@" 2>err || continue
		tried=$((tried + 1))
		with clang++ -p "$@"
		./a.out
		equal "$(calls _ZN3One5valueEv a.out)" 1 "calls with $flags"
	done
	[ $tried -gt 0 ] || skip "this clang++ cannot link with -flto: $(head -n 1 err)"
}

# remark FLAG ...: what the report says of the build, also once it is saved.
remark() {
	moncc -p "$@" main.c leaf.c
	./a.out
	prof --save=saved.mon a.out 2>&1 >/dev/null | grep "plain build" >said || :
	rm a.out
	prof saved.mon 2>&1 >/dev/null | grep -c "plain build" >again || :
	equal "$(cat again)" "$(grep -c '' said)" 'remarks on the saved profile'
}

test_report_says_when_calls_were_kept() {
	write_program
	echo 'static int third(int n) { return n; }
	int leaf(int n) { return 2 * n + third(n); }' >leaf.c
	remark -O -fno-ident
	contains said 'a.out: moncc kept every call.*-finline'
	equal "$(calls third saved.mon)" 1000 'calls of third'
	for flags in '-O -finline' -O2 -O0 '-O2 --every-call'; do
		# shellcheck disable=SC2086
		remark $flags
		equal "$(cat said)" '' "remarks with $flags"
	done
	remark -O1 -finline
	equal "$(calls third saved.mon)" '' 'calls of third, with -finline'
}

test_report_says_when_lto_was_off_clang() {
	need clang
	write_program
	with clang -O2 -flto -p -c main.c leaf.c
	moncc -p main.o leaf.o
	./a.out
	exits 0 prof a.out
	contains err "a.out: moncc turned clang's -flto off"
}

check_naked() {
	need "$1"
	need_x86_64
	cat >naked.c <<-'EOF'
	#define NAKED __attribute__((noinline, __naked__))
	NAKED long less(long a, long b) { __asm__("mov %rdi, %rax; sub %rsi, %rax; ret"); }
	int naked = 9;
	int main(void) { return less(naked, 4) != 5; }
	EOF
	"$1" -Werror -c naked.c 2>err || skip "this $1 has no naked functions"
	for flags in '-O2 --timed' '-O0 --timed' '-O0 -g -p' '-O2 -p'; do
		# shellcheck disable=SC2086
		exits 0 with "$1" $flags naked.c
		equal "$(cat err)" '' stderr
		./a.out
		equal "$(calls main a.out)" 1 "calls of main with $flags"
	done
}

test_naked_functions() { check_naked gcc; }
test_naked_functions_clang() { check_naked clang; }

# Without the jumps, the stack would overflow.
check_tail_calls() {
	cat >tail.c <<-'EOF'
	#ifdef __cplusplus
	namespace space { extern "C" {
	#endif
	int odd(int);
	__attribute__((noinline)) int even(int n) {
		if (n == 0) return 1;
		__attribute__((musttail)) return odd(n - 1);
	}
	__attribute__((noinline)) int odd(int n) {
		if (n == 0) return 0;
		__attribute__((musttail)) return even(n - 1);
	}
	__attribute__((noinline)) int timed(int n) { return !even(n); }
	#ifdef __cplusplus
	}} using namespace space;
	#endif
	int main(void) { return timed(3000000); }
	EOF
	"$1" -Werror -c tail.c 2>err || skip "this $1 has no musttail"
	for flags in -O0 -O2; do
		exits 0 with "$1" $flags --timed -fno-exceptions -x "$2" -c tail.c
		equal "$(cat err)" '' stderr
		moncc --timed tail.o
		./a.out
		equal "$(calls timed a.out)" 1 "calls with $flags"
	done
}

# gcc would inline the test alone, and call the rest from another site.
test_a_timed_function_is_not_split() {
	cat >split.c <<-'EOF'
	volatile int sink;
	#define EIGHT(s) s s s s s s s s
	void split(int n) {
		if (n == 1)
			return;
		while (n-- > 0) { EIGHT(EIGHT(sink += n;)) }
	}
	__attribute__((noinline)) void next(void) { sink++; }
	int main(int argc, char **argv) {
		for (int i = 0; i < 9; i++) { split(argc + i); next(); split(sink & 7); }
		return 0;
	}
	EOF
	for flags in -O2 '-O3 -flto'; do
		# shellcheck disable=SC2086 # several words
		moncc $flags --timed split.c
		./a.out
		exits 0 prof --format=folded
		lacks err 'switched stacks'
		lacks out 'split;'
		equal "$(calls split a.out)" 18 "calls with $flags"
	done
}

test_tail_calls_under_timed_slow() {
	need_new_gcc
	check_tail_calls "$new_gcc" c
	check_tail_calls "$new_gcc" c++
}

test_tail_calls_under_timed_clang() {
	need clang
	check_tail_calls clang c
}
