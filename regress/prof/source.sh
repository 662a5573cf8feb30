# shellcheck shell=sh
# Files, lines and inlined frames, from what real compilers write.
. "$TOP/regress/prof/made.sh"

# The label "here" is in inner(), inlined into middle(), inlined into outer().
# A header's function comes first in the unit, which misleads addr2line 2.40.
write_sources() {
	mkdir -p include
	cat >include/k.h <<-EOF
	#define INLINE static inline __attribute__((always_inline))
	INLINE void inner(void)
	{
		__asm__ volatile(".globl here\nhere: nop");
	}
	EOF
	cat >k.c <<-EOF
	#include "k.h"
	INLINE void middle(volatile int *p)
	{
		inner();
		++*p;
	}
	void outer(volatile int *p)
	{
		middle(p);
		++*p;
	}
	EOF
}

address_of() {
	nm prog | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

# A second at the label "here".
sample_here() {
	echo "pc 0 0 1 $(address_of here) 250 1000000" | profile mon.out
}

# build FLAG ...: fails only if the compiler does.
build() {
	link_image prog 11111111 -fPIC -Iinclude -O2 -g "$@" 2>refusal || return
	sample_here
}

# The frames of the one sample, outermost first.
frames() {
	exits 0 prof --inline --format=folded "$@" prog
	sed 's/ [0-9]*$//; s/_\[i\]//g; s/ (inlined)//g; s/ *\[inlined\]//g' out
}

has_the_frames() {
	equal "$(frames)" 'outer;middle;inner' "$1"
	lacks err 'line|damaged'
	exits 0 prof --lines prog
	contains out ' at k\.h:4'
	exits 0 prof --annotate prog
	contains out '1\.00.*middle\(p\);'
	contains out '1\.00.*inner\(\);'
}

# With no program on PATH, so none can have helped.
without_tools() {
	[ "$PROF" = "$BUILD/bin/prof" ] || return 0
	PROF="env PATH=/nowhere $PROF"
}

test_every_version_of_dwarf() {
	write_sources
	without_tools
	tried=0
	for flags in -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5 \
	    '-gdwarf-5 -gdwarf64' -gz '-ffunction-sections' -flto; do
		# shellcheck disable=SC2086 # several words
		build $flags k.c || continue
		has_the_frames "$flags"
		tried=$((tried + 1))
	done
	between $tried 4 8 "ways that the compiler knows"
}

test_clang_for_either_width_and_byte_order() {
	need clang ld.lld
	write_sources
	without_tools
	for machine in i386:4:0 x86_64:8:0 mips64:8:1 powerpc:4:1; do
		clang --target="${machine%%:*}-linux" -fPIC -Iinclude -O2 -gdwarf-5 \
		    -ffunction-sections -c k.c 2>/dev/null ||
		    skip "clang cannot compile for ${machine%%:*}"
		ld.lld -shared --build-id=0x11111111 -o prog k.o
		raw_profile mon.out <<-EOF
		shape $(echo "${machine#*:}" | tr : ' ') 1 0x1000 0x1200
		image prog 11111111 1
		thread 1 1 prog
		pc 0 0 1 $(address_of here) 250 1000000
		EOF
		has_the_frames "$machine"
	done
}

test_a_windows_program() {
	need x86_64-w64-mingw32-gcc
	write_sources
	without_tools
	x86_64-w64-mingw32-gcc -Iinclude -O2 -g -nostdlib -e outer -o prog.exe k.c
	mv prog.exe prog
	here=$(x86_64-w64-mingw32-nm prog | awk '$3 == "here" { print $1 }')
	raw_profile mon.out <<-EOF
	shape 8 0 1 0x140001000 0x140001100
	image prog - 1
	thread 1 1 prog
	pc 0 0 1 0x$here 250 1000000
	EOF
	has_the_frames
}

# The linker leaves a dropped function's lines at address 0, and this one's
# reach past the code that is kept.
test_dropped_code_lends_no_lines() {
	write_sources
	cat >dropped.c <<-EOF
	__attribute__((visibility("hidden"))) void dropped(void)
	{
		__asm__ volatile(".skip 0x20000");
	}
	EOF
	build -ffunction-sections -Wl,--gc-sections dropped.c k.c
	equal "$(address_of dropped)" ''
	has_the_frames
}

test_cxx_names_without_linkage_are_spelled_out() {
	cat >k.cc <<-EOF
	#define INLINE __attribute__((always_inline))
	namespace app {
	namespace {
	struct Tool {
		INLINE void use() { __asm__ volatile(".globl here\nhere: nop"); }
	};
	}
	void outer(volatile int *p)
	{
		[p]() INLINE { Tool().use(); ++*p; }();
	}
	}
	EOF
	need c++filt
	build -std=c++11 -fno-exceptions k.cc || skip "$CC cannot compile C++"
	frames --names=short >got
	contains got '^app::outer;app::outer::[^;]*::operator\(\);'
	contains got ';app::\(anonymous namespace\)::Tool::use$'
}

# The inlined copy is in a unit that the profile has no address in.
test_an_inlined_copy_anywhere_makes_a_count_partial() {
	cat >twice.h <<-EOF
	inline __attribute__((always_inline)) void twice(volatile int *p) { *p *= 2; }
	EOF
	cat >a.c <<-EOF
	#include "twice.h"
	extern void twice(volatile int *p);
	void whole(volatile int *p) { *p = 1; }
	EOF
	printf '#include "twice.h"\nvoid user(volatile int *p) { twice(p); }\n' >b.c
	link_image prog 11111111 -std=c11 -fPIC -O2 -g a.c b.c
	for name in twice whole; do
		echo "arc 0 0 0 1 $(($(address_of $name) + 2)) 7"
	done | profile mon.out
	exits 0 prof --inline --format=json prog
	contains out '"name": "twice".*partial'
	lacks out '"name": "whole".*partial": true'
}

test_addr2line_reads_stabs() {
	need addr2line
	echo 'global outer 0' | assembly >k.s
	printf '%s\n' 'here: nop' '.size outer, . - outer' >>k.s
	link_image prog 11111111 -Wa,--gstabs k.s 2>/dev/null || :
	addr2line -e prog 0x10000 2>/dev/null | grep -q 'k\.s:' ||
	    skip "the tools have no stabs for this target"
	sample_here
	exits 0 prof --lines prog
	contains out " at k\\.s:$(grep -n here: k.s | cut -d : -f 1)"
	[ "$PROF" = "$BUILD/bin/prof" ] || return 0
	without_tools
	exits 0 prof --lines prog
	contains err 'prog: no lines: addr2line failed'
	contains out ' outer$'
}

test_damage_is_reported() {
	need objcopy
	write_sources
	build k.c
	objcopy --dump-section .debug_info=info prog 2>/dev/null ||
	    skip "objcopy is not for this target"
	head -c 60 info >part
	objcopy --update-section .debug_info=part prog
	exits 0 prof --lines prog
	contains err 'prog: the debugging information is damaged'
	contains out ' outer'
}

test_split_dwarf_draws_a_warning() {
	write_sources
	for version in 4 5; do
		build -gdwarf-$version -gsplit-dwarf k.c ||
		    skip "$CC has no -gsplit-dwarf"
		exits 0 prof --inline prog
		contains err 'inlined functions are missing.*-gsplit-dwarf'
		exits 0 prof --lines prog
		contains out ' at k\.h:4'
		lacks err split
	done
}

# 3,000 functions that share a list of 3,000 ranges, in 60 KB of DWARF.
test_shared_lists_cannot_take_quadratic_time() {
	cat >image.s <<-EOF
	.section .note.GNU-stack,"",%progbits
	.text
	.globl main
	main: .skip 256
	.section .debug_abbrev,"",%progbits
	.byte 1, 0x11, 1, 0, 0, 2, 0x2e, 0, 0x55, 0x17, 0, 0, 0
	.section .debug_info,"",%progbits
	.4byte 2f - 1f
	1: .2byte 4
	.4byte 0
	.byte 8, 1
	.rept COUNT
	.byte 2
	.4byte 0
	.endr
	.byte 0
	2:
	.section .debug_ranges,"",%progbits
	.rept COUNT
	.8byte 1, 2
	.endr
	.8byte 0, 0
	EOF
	echo 'pc 0 0 1 0x10010 100 1000000' | profile mon.out
	for count in 30 3000; do
		sed "s/COUNT/$count/" image.s >sized.s
		link_image prog 11111111 sized.s
		exits 0 prof --lines prog
		contains out ' main$'
		mv err err$count
	done
	lacks err30 damaged
	contains err3000 damaged
}
