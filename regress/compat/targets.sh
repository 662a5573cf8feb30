# shellcheck shell=sh
# The host's moncc in front of a compiler for another target.  ../cross has the
# cases that need a runtime for one.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

test_runtime_missing() {
	need aarch64-linux-gnu-gcc
	write_program
	refuses 'no libmon.a for aarch64-linux-gnu: .*install-runtime' \
	    with aarch64-linux-gnu-gcc -p main.c leaf.c
	with aarch64-linux-gnu-gcc main.c leaf.c
	aarch64-linux-gnu-gcc -o expected main.c leaf.c
	cmp a.out expected
}

# The scale means the same to the profil of the system.
test_system_profil_slow() {
	echo 'int profil(); int main(void) { return profil(0, 0, 0, 0); }' >has.c
	$CC has.c || skip "libc has no profil"
	$CC -o profil "$HERE/profil.c"
	./profil >ticks
	measured "$(cat ticks)" 8 40 ticks
}

test_cygwin_is_refused_plainly() {
	need clang
	exits 2 make -s -C "$TOP" O="$PWD/obj" CC='clang --target=x86_64-pc-cygwin'
	equal "$(grep -c '' err)" 1 'lines on stderr'
	contains err 'no port to Cygwin.*mingw32-gcc'
}
