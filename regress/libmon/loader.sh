# shellcheck shell=sh disable=SC2086 source=regress/libmon/helpers.sh
# Programs that are started as "ld.so program".
. "$HERE/helpers.sh"

# Sets LOADER to that of a program.
find_loader() {
	need_linux_back_end "takes the kernel's word for the program"
	need_native 'the loader is not where the program says'
	LOADER=$(readelf -l "$1" | sed -n 's/.*interpreter: \(.*\)]/\1/p')
}

need_run() {
	[ "$PROF" = "$BUILD/bin/prof" ] || skip "--run needs a prof for this port"
}

# Lists the ways to give options, of those that this loader has.
list_options() {
	echo
	echo --library-path /nowhere
	! "$LOADER" --argv0 other "$1" >/dev/null 2>&1 || echo --argv0 other
}

test_prof_finds_the_program() {
	for flag in -pie -no-pie; do
		build chained.c -p -O1 -fPIE $flag
		mkdir -p 'a place'
		mv prog 'a place'
		find_loader 'a place/prog'
		list_options 'a place/prog' | while read -r options; do
			rm -f mon.out
			run_quietly "$LOADER" $options 'a place/prog'
			report mon.out
			called outer 1 prog
			took leaf 0.01 1 prog
		done
	done
}

test_files_have_the_programs_name() {
	build chained.c -p -O1
	find_loader prog
	mkdir profiles
	run_quietly PROFDIR=profiles "$LOADER" --library-path /nowhere ./prog
	equal "$(echo profiles/* | tr -d 0-9)" profiles/.prog
}

# runs_whole COMMAND ...: leaf is named, and nothing is said to be missing.
runs_whole() {
	exits 0 prof --format=folded --run "$@"
	contains out 'outer( \[[a-z]*\])?;.*leaf'
	lacks err 'not in the report|rebuilt|one row'
}

test_under_run() {
	need_run
	build_plain chained.c -O1 -Wl,--eh-frame-hdr
	find_loader plain
	list_options ./plain | while read -r options; do
		runs_whole "$LOADER" $options ./plain
	done
	cp "$LOADER" ld-copy.so
	runs_whole ./ld-copy.so ./plain
	# A prof for musl cannot enter the system's shell.
	! defines __GLIBC__ || runs_whole sh -c "$LOADER ./plain; ./ld-copy.so ./plain"
	PROF="$LOADER $PROF"
	runs_whole ./plain
}

test_another_loader_under_run() {
	need_run
	need musl-gcc
	defines __GLIBC__ || skip "musl's loader is our own"
	musl-gcc -O1 -o other "$HERE/chained.c"
	find_loader other
	refuses 'no report: it is for another CPU or C library' \
	    prof --run "$LOADER" ./other
	exits 0 prof --run sh -c "$LOADER ./other; :"
	contains err 'is not in the report: it is for another CPU or C library'
}
