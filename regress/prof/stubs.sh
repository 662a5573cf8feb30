# shellcheck shell=sh
# Names for code that has no symbol of the usual kind.
. "$TOP/regress/prof/made.sh"

# name_at ADDRESS [SHAPE]: of a sample there in prog.
name_at() {
	raw_profile mon.out <<-EOF
	shape ${2:-8 0} 1 0x10000 0x10200
	image prog 11111111 1
	thread 1 1 prog
	pc 0 0 1 $1 250 1000000
	EOF
	names prog
}

write_caller() {
	echo 'int first(void), second(void);
	    int caller(void) { return first() + second(); }' >caller.c
}

# stubs_are_named OBJDUMP: as that program names them.
stubs_are_named() {
	$1 -d prog >code 2>/dev/null || skip "$1 is not for this target"
	for name in first second; do
		at=$(sed -n "s/^\\([0-9a-f]*\\) <.*${name}\\(@plt\\)*>:\$/\\1/p" code)
		equal "$(name_at $((0x$at + 4)))" $name@plt "$2"
	done
}

test_the_plt_of_this_target() {
	write_caller
	objdump=$($CC -print-prog-name=objdump)
	need "$objdump"
	for flags in '' -Wl,-z,now '-fcf-protection -Wl,-z,ibtplt' \
	    '-mbranch-protection=standard -Wl,-z,force-bti'; do
		# shellcheck disable=SC2086 # several words
		link_image prog 11111111 -fPIC $flags caller.c 2>/dev/null || continue
		stubs_are_named "$objdump" "$flags"
		checked=$flags.
	done
	[ -n "${checked-}" ] || fail 'nothing linked'
	echo 'arc 0 0 0 1 0x10008 1' | profile mon.out
	exits 0 prof -z prog
	lacks out plt
}

test_stubs_get_no_folded_time_and_are_not_symbols() {
	echo 'int first(void); static int early(void) { return first(); }
	    int caller(void) { return early(); }' >caller.c
	link_image prog 11111111 -O0 -fPIC -Wl,--section-start=.plt=0xf000 caller.c
	[ "$(nm prog | awk '$3 == "early" { print $1 + 0 }')" = 10000 ] ||
	    skip "the static function does not come first"
	raw_profile mon.out <<-EOF
	shape 8 0 1 0xf000 0x10200
	image prog 11111111 1
	thread 1 1 prog
	pc 0 0 1 0x10004 250 1000000
	EOF
	equal "$(names -l prog)" '<no-symbol>'
	exits 0 prof -s -z -h prog
	contains err "^ *$(grep -c . out)/[0-9]+ symbols qualified"
}

test_the_plt_of_other_machines() {
	need clang ld.lld llvm-objdump
	write_caller
	for machine in i386 x86_64 aarch64; do
		clang --target=$machine-linux -fPIC -c caller.c 2>/dev/null ||
		    skip "clang cannot compile for $machine"
		ld.lld -shared --build-id=0x11111111 -o prog caller.o
		stubs_are_named llvm-objdump $machine
	done
}

test_stubs_outlive_stripping() {
	write_caller
	link_image prog 11111111 -fPIC caller.c
	objcopy --only-keep-debug prog prog.debug 2>/dev/null ||
	    skip "objcopy is not for this target"
	objcopy --strip-all --add-gnu-debuglink=prog.debug prog
	stubs_are_named objdump
}

test_timed_target_clones() {
	cat >prog.c <<-EOF
	__attribute__((target_clones("avx2", "default"))) int f(int x) { return x; }
	int main(void) { return f(1) + f(2) != 3; }
	EOF
	$CC -Werror -o prog prog.c 2>/dev/null ||
	    skip "this target has no target_clones for x86"
	"$BUILD/bin/moncc" --timed -o prog prog.c
	$RUN ./prog
	rows prog >got
	contains got '^f(\.[a-z0-9.]+)? 2 '
	lacks got 'no-symbol'
}

test_the_vdso() {
	[ "$RUN$PROF" = "$BUILD/bin/prof" ] ||
	    skip "prof and the program may not have the same vDSO"
	grep -q vdso /proc/self/maps 2>/dev/null || skip "there is no vDSO"
	cat >prog.c <<-EOF
	#include "$TOP/regress/spend.h"
	int main(void) {
		struct timespec now;
		SPEND_WHOLE (200)
			for (int i = 0; i < 10000; i++)
				clock_gettime(CLOCK_MONOTONIC, &now);
		return 0;
	}
	EOF
	"$BUILD/bin/moncc" -p -o prog prog.c
	./prog
	exits 0 prof prog
	contains out 'clock_gettime.* \[vdso\]$'
}

test_the_vdso_of_another_kernel() {
	need clang ld.lld
	usual_program
	mkdir kernel
	{
		printf '%s\n' 'label work' 'gap 64' 'alias global now 5' | assembly
		echo '.byte 0xe9; .long work - . - 4'
	} >vdso.s
	clang --target=x86_64-linux -c vdso.s 2>/dev/null ||
	    skip "clang cannot assemble for x86_64"
	ld.lld -s -shared -Ttext=0x10000 --build-id=0x22222222 -o kernel/vdso.so vdso.o
	for id in 22222222:now 33333333:'<no-symbol>'; do
		profile mon.out <<-EOF
		image [vdso] ${id%:*} 2
		arc 0 0 0 1 0x10008 1
		pc 0 0 2 0x10020 250 1000000
		EOF
		rows --search-path=kernel prog >got
		contains got "^${id#*:} 0 1$"
		quiet
	done
}

test_function_descriptors() {
	need clang ld.lld
	cat >image.s <<-EOF
	.text
	.L.main: .skip 256
	.L.heavy: .skip 256
	.section .opd, "aw"
	.globl main
	.type main, @function
	.type heavy, @function
	main: .quad .L.main, 0, 0
	heavy: .quad .L.heavy, 0, 0
	.size main, 256
	.size heavy, 256
	EOF
	clang --target=powerpc64-linux -c image.s 2>/dev/null ||
	    skip "clang cannot assemble for powerpc64"
	ld.lld -e main --image-base=0 -Ttext=0x10000 --build-id=0x11111111 -o prog image.o
	equal "$(name_at 0x100fc '8 1') $(name_at 0x10100 '8 1')" 'main heavy'
	need llvm-objcopy
	llvm-objcopy --only-keep-debug prog prog.debug
	llvm-objcopy --strip-all --add-gnu-debuglink=prog.debug prog
	equal "$(name_at 0x10100 '8 1')" heavy
}

test_extended_section_numbers_slow() {
	need clang ld.lld
	awk 'BEGIN {
		for (i = 0; i < 65300; i++)
			printf ".section s%d, \"ax\"\nnop\n", i
		print ".globl last\n.type last, @function\nlast: nop\n.size last, 1"
	}' >image.s
	clang --target=x86_64-linux -c image.s 2>/dev/null ||
	    skip "clang cannot assemble for x86_64"
	ld.lld -e last --build-id=0x11111111 -o prog image.o
	equal "$(name_at "0x$(od -An -j24 -N4 -tx1 prog |
	    awk '{ print $4 $3 $2 $1 }')")" last
}

test_thumb_code_and_mapping_symbols() {
	need clang ld.lld
	cat >image.s <<-EOF
	.thumb
	.globl f, g
	.type f, %function
	.type g, %function
	f: nop; nop
	.word 0
	g: nop; nop
	EOF
	clang --target=armv7-linux-gnueabihf -c image.s 2>/dev/null ||
	    skip "clang cannot assemble for ARM"
	ld.lld -e f -Ttext=0x10000 --build-id=0x11111111 -o prog image.o
	equal "$(name_at 0x10006 '4 0') $(name_at 0x10008 '4 0')" 'f g'
	# shellcheck disable=SC2016 # mapping symbols
	printf '%s\n' '00010000 t $t.0' '00010001 T f' '00010004 t $d.1' \
	    '00010009 T g' >listing
	equal "$(names --symbols=listing)" g
}
