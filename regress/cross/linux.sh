# shellcheck shell=sh disable=SC2086 source=regress/cross/common.sh
# Linux on another CPU or libc, from the host's moncc and from its own.
. "$HERE/common.sh"

test_installed_runtime() {
	install_both
	for flags in -p '-p -static' --timed; do
		moncc $flags main.c leaf.c
		finds_leaf a.out
	done
	moncc -p -c main.c leaf.c
	moncc main.o leaf.o
	finds_leaf a.out

	moncc -p -shared -fPIC -o libleaf.so leaf.c
	moncc -p main.c -L. -lleaf -Wl,-rpath,"$PWD"
	finds_leaf a.out
	write_host
	moncc -p -Dmain=entry -shared -fPIC -o plugin.so main.c leaf.c
	moncc -p -o host host.c
	finds_leaf host

	make -s -C "$TOP" O="$HOST_BUILD" CC=cc PREFIX="$PWD/prefix" uninstall
	equal "$(find prefix ! -type d)" '' 'left by uninstall'
}

test_runtime_named_with_l() {
	write_program
	"$HOST_BUILD/bin/moncc" -p -static -L"$BUILD/lib" main.c leaf.c
	finds_leaf a.out
}

test_own_moncc() {
	write_program
	$RUN "$BUILD/bin/moncc" -p main.c leaf.c
	finds_leaf a.out
}

# check_frames FLAG ...: a stack is whole, through libc, or marked as cut.
check_frames() {
	"$HOST_BUILD/bin/moncc" -L"$BUILD/lib" -D_GNU_SOURCE -p -static "$@" \
	    "$HERE/frames.c"
	$RUN ./a.out
	prof --format=folded a.out >stacks
	sed -n 's/;mcount / /; s/;__x86[.]get_pc_thunk[.].. / /; /with_array/p' \
	    stacks >inner
	grep -E '^main;sort;.*;compare;with_array(;leaf)? ' inner >whole
	equal "$(grep -Fvxf whole inner | grep -v '^<unknown>;')" '' "stacks with $*"
	sampled "$(awk '{ sum[FILENAME] += $NF }
	    END { print sum["whole"] / sum["inner"] }' whole inner)" 0.5 1 \
	    "share of whole stacks with $*"
}

test_stacks_from_any_instruction() {
	defines() { $CC -dM -E -include limits.h - </dev/null | grep -q " $1 "; }
	defines __GLIBC__ || skip "musl's qsort has no unwinding tables"
	check_frames -O2
	check_frames -O0
	! defines __arm__ || check_frames -O2 -marm
}
