# shellcheck shell=sh
# Objects: the compiler's own code, in the order of the source.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

# in_order PROGRAM NAME ...: a clone or a cold part goes by its parent's name.
in_order() {
	program=$1
	shift
	equal "$(nm -nC "$program" | awk -v names=" $* " '$2 ~ /^[tT]$/ {
		sub(/[.(].*/, "", $3)
		if (index(names, " " $3 " ") && $3 != last)
			print last = $3
	}' | xargs)" "$*" "order in $program"
}

symbols_of() {
	nm "$1" | awk '$(NF - 1) ~ /^[tTU]$/ && $NF !~ /fentry|mcount|GLOBAL_OFF|^_mon_/ {
		print $(NF - 1), $NF }' | sort
}

write_foldable() {
	cat >fold.c <<-'EOF'
	#define KEEP __attribute__((noinline))
	static int verbose, scale = 3;
	volatile int sink;
	void absent(void);
	__attribute__((cold)) void grumble(int);
	void opening(void) {}
	static int inlined(int n) { return n * scale; }
	static KEEP int cloned(int n, int unused) { return sink = n + 77; }
	KEEP int halved(int n) {
		if (n == 99) { grumble(n); grumble(sink); sink = 9; }
		return cloned(n, 1) + inlined(n);
	}
	int main(void) { if (verbose) absent(); return halved(0) != 77; }
	KEEP void grumble(int n) { sink = n; }
	void hot(void) { sink = 1; }
	void closing(void) {}
	EOF
}

check_same_code() {
	need "$1"
	write_foldable
	for level in -O2 -Os; do
		"$1" $level -c -o plain.o fold.c
		with "$1" $level -p -c fold.c
		equal "$(symbols_of fold.o)" "$(symbols_of plain.o)" "symbols at $level"
		with "$1" -p fold.o
		in_order a.out opening cloned halved main grumble hot closing
		./a.out
	done
}

test_same_code() {
	check_same_code gcc
}

test_same_code_clang() {
	check_same_code clang
}

check_line_numbers() {
	need "$1"
	write_program
	with "$1" -O2 -p -c leaf.c
	readelf -SW leaf.o >sections
	lacks sections debug
	with "$1" -O2 -g -p -c leaf.c
	readelf -wi leaf.o >info
	contains info DW_TAG_base_type
	with "$1" -O0 -g -p main.c leaf.o
	for place in leaf:1 main:2; do
		equal "$(addr2line -se a.out \
		    "$(printf %x "$(address "${place%:*}" a.out)")")" \
		    "${place%:*}.c:${place#*:}" "the first line"
	done
}

test_line_numbers_only_if_asked_for() {
	check_line_numbers gcc
}

test_line_numbers_only_if_asked_for_clang() {
	check_line_numbers clang
}

check_input_is_left_alone() {
	need "$1"
	write_program
	compiler=$1
	shift
	echo 'not source' >input
	for flags; do
		rm -f leaf.o
		# shellcheck disable=SC2086
		{ with "$compiler" -O2 $flags -c leaf.c && cat >unread; } <input
		cmp input unread
		readelf -SW leaf.o >sections
		case $flags in
		*-g*) contains sections '\.debug_info' ;;
		*) lacks sections debug ;;
		esac
		# shellcheck disable=SC2086
		with "$compiler" $flags main.c leaf.o
		counts_leaf a.out
	done
}

test_input_is_left_alone() {
	check_input_is_left_alone gcc -p '-p -g -pipe' '-p -Wa,--defsym,unused=1'
}

test_input_is_left_alone_clang() {
	check_input_is_left_alone clang -p '-p -g' --timed \
	    '-p -fno-integrated-as' '-p -gdwarf-4 -fno-integrated-as'
}

test_nul_in_a_string() {
	need clang
	printf '%b\n' 'const char text[] = "a\00001";' \
	    'inline int sum(const char *at) { return at[0] + at[1] + at[2]; }' \
	    'int main(void) { return sum(text) != 146; }' >nul.c
	for compiler in "$CC" clang; do
		with "$compiler" -w -O -p nul.c
		./a.out
		equal "$(calls sum a.out)" 1 'calls of sum'
	done
}

check_included_order() {
	need "$1"
	mkdir sub
	cat >sub/whole.c <<-'EOF'
	#define F(name, n) __attribute__((noinline)) int name(void) { return sink = n; }
	#define TWO F(macro_a, 5) F(macro_b, 6)
	volatile int sink;
	int last(void), macro_b(void), macro_a(void), moved(void), included(void);
	int main(void) { return last() + macro_b() + macro_a() + moved() + included(); }
	#include "part.c"
	TWO
	#line 1 "grammar.y"
	F(moved, 7)
	#line 20 "whole.c"
	F(last, 8)
	EOF
	printf '\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nF(included, 4)\n' >sub/part.c
	echo 'int other;' >whole.c
	with "$1" -O2 -p whole.c sub/whole.c
	in_order a.out main included macro_a macro_b moved last
}

test_order_across_includes_and_macros() {
	check_included_order gcc
}

test_order_across_includes_and_macros_clang() {
	check_included_order clang
}

check_cxx_order() {
	need "$1"
	cat >throw.cc <<-'EOF'
	volatile int sink;
	int after();
	struct Guard { ~Guard() { sink = sink + 1; } };
	static int thrower(int n);
	int main() { try { return thrower(1) + after(); } catch (int n) { return n != sink; } }
	__attribute__((noinline)) static int thrower(int n) { Guard guard; if (sink == 0) throw n; return 5; }
	__attribute__((noinline)) int after() { return sink; }
	EOF
	with "$1" -O2 -p throw.cc
	in_order a.out main thrower after
	./a.out
}

test_cxx_order_and_cold_handlers() {
	check_cxx_order g++
}

test_cxx_order_and_cold_handlers_clang() {
	check_cxx_order clang++
}

test_order_through_other_routes() {
	write_foldable
	moncc -O2 -p -S fold.c
	moncc -p -c fold.s
	moncc -p -o assembled fold.o
	moncc -O2 -p -pipe -xc -o piped - <fold.c
	echo 'int unused;' >unused.c
	moncc -O2 -p -o again unused.c fold.s
	for program in assembled piped again; do
		in_order $program opening cloned halved main grumble hot closing
		"./$program"
		equal "$(calls halved "$program")" 1 "calls in $program"
	done
}

test_partial_link_keeps_files_apart() {
	for file in one two; do
		echo "volatile int ${file}_sink;
		static __attribute__((noinline)) void helper(void) { ${file}_sink = 1; }
		void $file(void) { helper(); helper(); }" >$file.c
	done
	echo 'int main(void) { return 0; }' >main.c
	moncc -O2 -p -c one.c two.c
	ld -r -o both.o one.o two.o
	moncc -p both.o main.c
	in_order a.out helper one helper two
}

check_own_assembly() {
	need "$1"
	cat >asm.c <<-'EOF'
	extern const int marked, by_hand;
	__attribute__((noinline)) int value(void) {
		__asm__(".data\n.globl marked\n.balign 4\nmarked: .long 7\n.text");
		return marked;
	}
	int main(void) { return value() + by_hand != 16; }
	EOF
	printf '%s\n' .data '.globl by_hand' 'by_hand: .long 9' \
	    '.section .note.GNU-stack, "", %progbits' >hand.s
	sed 's/\.text/.te" "xt/' asm.c >spelled.c
	for source in asm.c spelled.c; do
		with "$1" -O2 -p $source hand.s
		./a.out
		equal "$(calls value a.out)" 1 "calls in $source"
	done
	echo 'void f(void) { __asm__("no_such_instruction"); }' >bad.c
	exits 1 with "$1" -O2 -p -c bad.c
	contains err no_such_instruction
	[ ! -e bad.o ]
}

test_own_assembly_passes_through() {
	check_own_assembly gcc
}

test_own_assembly_passes_through_clang() {
	check_own_assembly clang
}

# clang places late() at its first use, which is before the range's end.
test_report_says_when_order_was_lost_clang() {
	need clang
	cat >lost.c <<-'EOF'
	#include <mon.h>
	void late(void);
	void low(void) { late(); __asm__(".data\n.text"); }
	void high(void) {}
	void late(void) {}
	int main(int argc, char **argv) {
		static unsigned short buffer[4096];
		if (argc > 1) monitor(low, high, buffer, 4096, 10);
		low();
	}
	EOF
	with clang -p lost.c
	./a.out
	prof a.out >/dev/null 2>err
	lacks err 'source order'
	./a.out range
	prof --save=saved.mon a.out >/dev/null 2>err
	contains err 'a.out: .*source order'
	rm a.out
	prof saved.mon >/dev/null 2>err
	contains err 'source order'
	with gcc -p lost.c
	in_order a.out low high late
	./a.out range
	prof a.out >/dev/null 2>err
	lacks err 'source order'
}

# Nothing else defines twice().  The other two must leave theirs to the library.
check_gnu_inline() {
	need "$1"
	cat >main.c <<-'EOF'
	#include <stdlib.h>
	#define INLINE extern __inline__ __attribute__((gnu_inline))
	INLINE int twice(int n) { return 2 * n; }
	extern int slow_way(int) __asm__("hard");
	INLINE int hard(int n) { return n == 0 ? 0 : slow_way(n); }
	int main(int count, char **words) {
		return twice(count) + hard(count) + atoi(*words) != 9;
	}
	EOF
	echo 'int hard(int n) { return 7; }' >hard.c
	"$1" -c hard.c
	ar rc libhard.a hard.o
	for mode in '-O -p' '-O2 --timed'; do
		# shellcheck disable=SC2086
		with "$1" $mode main.c libhard.a
		./a.out
		[ "$mode" != '-O -p' ] ||
		    equal "$(calls twice a.out)" 1 'calls of twice'
		nm a.out >symbols
		lacks symbols '[TW] atoi$'
	done
}

test_gnu_inline() { check_gnu_inline gcc; }
test_gnu_inline_clang() { check_gnu_inline clang; }

test_own_timing_hooks_are_pointed_out() {
	echo '__attribute__((no_instrument_function))
	void __cyg_profile_func_enter(void *function, void *site) {}' >tracer.c
	exits 0 moncc --timed -c tracer.c
	contains err '^moncc: tracer.c: .*nothing will be timed'
	exits 0 moncc -p -c tracer.c
	equal "$(cat err)" '' 'messages with -p'
}

# Neither inline function has an external definition, but for thrice in the end.
check_c99_inline() {
	need "$1"
	cat >inline.h <<-'EOF'
	inline int twice(int n) { return 2 * n; }
	inline int thrice(int n) { return twice(n) + n; }
	int absent(void);
	inline int unused(void) { return absent(); }
	EOF
	echo '#include "inline.h"
	int other(int);
	int main(int count, char **words) { return thrice(count) + other(count) != 5; }' >main.c
	echo '#include "inline.h"
	extern int thrice(int);
	int other(int n) { return twice(n); }' >other.c
	with "$@" main.c other.c
	./a.out
}

counts_c99_inline() {
	equal "$(calls twice a.out) $(calls thrice a.out)" '2 1' calls
}

check_c99_inline_timed() {
	check_c99_inline "$1" -O2 --timed
	"$1" -O2 -finstrument-functions -c main.c
	nm main.o | grep -q thrice ||
	    skip "this $1 gives no hooks to an inline function that the file does not define"
	counts_c99_inline
}

test_c99_inline_functions_link() {
	check_c99_inline gcc -O -p
	counts_c99_inline
}

test_c99_inline_functions_link_clang() {
	check_c99_inline clang -O -p
	counts_c99_inline
}

test_c99_inline_functions_are_timed() {
	check_c99_inline_timed gcc
}

test_c99_inline_functions_are_timed_clang() {
	check_c99_inline_timed clang
}

test_timed_string_links_under_clang() {
	need clang++
	echo '#include <string>
	int main(int, char **words) { return std::string(words[0]).empty(); }' >string.cc
	with clang++ -std=c++17 -O2 --timed string.cc
	./a.out
	equal "$(calls main a.out)" 1 "calls of main"
}

test_same_code_at_link_time() {
	need gcc
	write_foldable
	echo 'volatile int other; void grumble(int);
	__attribute__((noinline, used)) void first(void) { grumble(other); }' >z.c
	gcc -O2 -flto -shared -fPIC -o plain.so z.c fold.c
	with gcc -O2 -flto -p -fPIC -c z.c fold.c
	with gcc -p -shared -o fold.so z.o fold.o
	equal "$(symbols_of fold.so)" "$(symbols_of plain.so)" symbols
	in_order fold.so first opening cloned halved main grumble hot closing
}

check_section_names() {
	need "$1"
	cat >named.c <<-'EOF'
	#define IN(name) __attribute__((section(".text." #name), noinline))
	IN(boot) int boot(int n) { return n + 1; }
	IN(startup.early) int early(int n) { return n + 2; }
	__attribute__((section(".debug_mine"))) int mine = 7;
	const char *hot(int n) {
		switch (n) { case 0: boot(n); case 1: early(1); case 2: boot(5);
		case 3: early(n); case 4: mine++; case 5: boot(9); }
		return "text";
	}
	EOF
	for flags in -fno-function-sections -ffunction-sections; do
		"$1" -O2 $flags -c -o plain.o named.c
		with "$1" -O2 $flags -p -c named.c
		for object in plain.o named.o; do
			objdump -h $object | awk '$1 ~ /^[0-9]+$/ && $3 !~ /^0+$/ &&
			    $2 !~ /^\.text(\.hot)?$/ { print $2 }' | sort -u >$object.names
		done
		diff plain.o.names named.o.names
		objdump -t named.o >symbols
		contains symbols '\.text\.boot.* boot$'
	done
}

test_sections_keep_their_names() {
	check_section_names gcc
}

test_sections_keep_their_names_clang() {
	check_section_names clang
}

check_any_directory() {
	need "$1"
	for dir in here somewhere_else; do
		mkdir $dir
		(cd $dir && write_foldable && with "$1" -O2 -p -c fold.c &&
		    with "$1" -O2 -p -S fold.c && with "$1" -O2 -p -o prog fold.c)
		[ "$1" != gcc ] || (cd $dir && with gcc -O2 -flto -p -o lto fold.c)
	done
	diff -r here somewhere_else
}

test_directory_does_not_matter() {
	check_any_directory gcc
}

test_directory_does_not_matter_clang() {
	check_any_directory clang
}

test_lto_keeps_the_objects_debugging_slow() {
	need gcc
	write_foldable
	with gcc -O2 -g -flto -p -c fold.c
	gcc -O2 -g -flto -c -o plain.o fold.c
	with gcc -p fold.o
	gcc -o plain plain.o
	readelf -wi plain >info
	grep -q 'DW_AT_name.*verbose' info || skip 'this gcc needs -g in the link'
	readelf -wi a.out >ours
	for listing in info ours; do
		awk '/DW_AT_name/ && /<artificial>/ { is_late = 1; next }
		    /Compilation Unit/ { is_late = 0 }
		    is_late && /DW_AT_location/' $listing | grep -c '' >$listing.count
	done
	equal "$(cat ours.count)" "$(cat info.count)" 'locations of variables'
	in_order a.out cloned halved main
}

test_order_with_compressed_lines() {
	write_foldable
	moncc -O2 -g -gz -p fold.c
	in_order a.out opening cloned halved main grumble hot closing
}

# More sections than an ELF header can number.
test_order_among_very_many_sections_slow() {
	awk 'BEGIN {
		print "void first(void) {}"
		for (i = 0; i < 66000; i++)
			printf "__asm__(\".pushsection .data.%d, \\\"aw\\\"; d%d: .byte 1; .popsection\");\n", i, i
		print "int main(void) { return 0; }\nvoid last(void) {}"
	}' >many.c
	moncc -O2 -p many.c
	in_order a.out first main last
	./a.out
	equal "$(calls main a.out)" 1 'calls of main'
}

# Objects of other widths and byte orders, and with other relocations.
test_order_on_other_cpus_slow() {
	write_foldable
	for triple in aarch64-linux-gnu arm-linux-gnueabihf s390x-linux-gnu \
	    riscv64-linux-gnu powerpc64le-linux-gnu; do
		need $triple-gcc
		with $triple-gcc -O2 -p -c fold.c
		$triple-gcc -o $triple fold.o -Wl,--unresolved-symbols=ignore-all
		in_order $triple opening cloned halved main grumble hot closing
	done
}
