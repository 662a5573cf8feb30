# shellcheck shell=sh
# The assembly filter: the compiler's own code, in the order of the source.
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
	nm "$1" | awk '$(NF - 1) ~ /^[tTU]$/ && $NF !~ /fentry|mcount|GLOBAL_OFF/ {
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

# clang 16 and later give the assembler options after its input.
check_assembler_input() {
	need "$1"
	write_program
	compiler=$1
	shift
	echo 'not assembly' >input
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

test_assembler_gets_its_input() {
	check_assembler_input gcc -p '-p -g -pipe' '-p -Wa,--defsym,unused=1'
}

test_assembler_gets_its_input_clang() {
	check_assembler_input clang -p '-p -g' --timed '-p -fno-integrated-as' \
	    '-p -gdwarf-4 -fno-integrated-as'
}

# With -g, clang shows each byte of a variable's known value in a comment.
test_any_byte_in_a_comment_clang() {
	need clang
	awk 'BEGIN {
		print "volatile double sink;"
		for (byte = 0; byte < 256; byte++)
			printf "void f%d(int n) { double sum = 0x1.00000000000%02xp0; " \
			    "while (n--) sum += sink; sink = sum; }\n", byte, byte
		print "int main(void) { return 0; }"
	}' >bytes.c
	with clang -O2 -g -p -S bytes.c
	with clang -c -o by_hand.o bytes.s
	with clang -O2 -g -p -c bytes.c
	for object in by_hand.o bytes.o; do
		readelf -SW $object >sections
		contains sections '\.debug_info'
		contains sections '\.note\.GNU-stack'
	done
	with clang -p bytes.o
	./a.out
	equal "$(calls main a.out)" 1 'calls of main'
}

# The first is read from the preprocessor, and the second from a pipe.
test_nul_in_a_string() {
	need gcc
	printf '%b\n' 'const char text[] = "a\00001";' \
	    'inline int sum(const char *at) { return at[0] + at[1] + at[2]; }' \
	    'extern const char by_hand[];' \
	    'int main(void) { return sum(text) + sum(by_hand) != 146 + 148; }' >nul.c
	printf '%b\n' .data '.globl by_hand' 'by_hand: .ascii "b\00002"' \
	    '.section .note.GNU-stack, "", %progbits' >hand.S
	with gcc -w -O -p -c nul.c
	with gcc -w -p -pipe nul.o hand.S
	./a.out
	equal "$(calls sum a.out)" 2 'calls of sum'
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
	"$CC" -c fold.s
	moncc -p -o by_hand fold.o
	moncc -O2 -p -pipe -xc -o piped - <fold.c
	echo 'int unused;' >unused.c
	moncc -O2 -p -o again unused.c fold.s
	for program in by_hand piped again; do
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
	with "$1" -O2 -p asm.c hand.s
	./a.out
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
	[ "$(gcc -dumpversion | cut -d . -f 1)" -ge 12 ] ||
	    skip "before gcc 12, -flto is ordered by flags"
	write_foldable
	echo 'volatile int other; void grumble(int);
	__attribute__((noinline, used)) void first(void) { grumble(other); }' >z.c
	gcc -O2 -flto -shared -fPIC -o plain.so z.c fold.c
	with gcc -O2 -flto -p -fPIC -c z.c fold.c
	with gcc -p -shared -o fold.so z.o fold.o
	equal "$(symbols_of fold.so)" "$(symbols_of plain.so)" symbols
	in_order fold.so first opening cloned halved main grumble hot closing
}
