# shellcheck shell=sh source=regress/libmon/helpers.sh
# The program and all its libraries share one profile.
. "$HERE/helpers.sh"

host() {
	build libraries.c -Wl,--no-as-needed "$@" -ldl
}

load_red() {
	plugin red -p "$@"
	host -p
	run_quietly ./prog load ./red.so red 100 100 close
}

saw_red() {
	called red_leaf 100 red.so
	took red 0.06 0.14 red.so
}

tool() {
	name=$1
	shift
	"$(plain_cc -print-prog-name="$name")" "$@"
}

test_linked_with_and_without_p() {
	plugin red -p
	plugin blue
	host -p ./red.so ./blue.so
	run_quietly ./prog linked red blue
	profiles mon.out
	report
	saw_red
	called blue_leaf 0
	took blue 0.025 0.08 blue.so
	prof prog >table
	contains table 'red_leaf.*red\.so'
}

test_opened_and_closed() {
	for mode in -p --timed; do
		plugin red $mode
		plugin blue $mode
		host $mode
		run_quietly ./prog load ./red.so red 100 100 close \
		    ./blue.so blue 7 0 open
		report
		called red_leaf 100 red.so
		took red 0.06 100 red.so
		called blue_leaf 7 blue.so
	done
}

test_loaded_where_another_one_was() {
	plugin red -p
	plugin sky -p
	host -p
	run_quietly ./prog load ./red.so red 60 50 close \
	    ./sky.so sky 2000 200 close ./red.so red 40 50 close
	report
	saw_red
	called sky_leaf 2000 sky.so
	took sky 0.15 0.25 sky.so
	[ "$(sort -u out | grep -c '')" -eq 1 ] ||
	    skip 'right, but the loader did not use the address again'
}

test_closed_library_in_a_run_that_dies() {
	plugin red -p
	host -p
	# shellcheck disable=SC2086,SC3045
	(ulimit -c 0 && exits 134 $RUN ./prog load_then_die ./red.so red 100 100 close)
	report
	saw_red
}

test_relative_path_and_then_chdir() {
	plugin red -p
	host -p
	mkdir elsewhere
	run_quietly ./prog load_then_move
	cd elsewhere || exit
	report ../prog
	saw_red
}

test_runpath_still_finds_plugins() {
	plugin red -p
	mkdir plugins
	mv red.so plugins
	plain_cc -pg -o prog "$HERE/libraries.c" -L"$BUILD/lib" -lmon -ldl \
	    -Wl,--enable-new-dtags,-rpath,"$BUILD/lib:$PWD/plugins"
	run_quietly ./prog load red.so red 100 100 close
	report
	saw_red
}

test_time_in_libc() {
	host -p
	run_quietly ./prog in_libc
	report
	took '[^"]*' 0.15 0.35 '(libc|ld-musl)'
	took in_libc 0 0.03
}

test_time_in_the_vdso() {
	need_native 'there is no vDSO'
	host -p
	run_quietly ./prog in_vdso
	report
	took '[^"]*' 0.05 0.35 '(vdso|linux-gate)'
}

test_stripped_code_is_not_charged_to_a_neighbour() {
	load_red -Wl,-s
	report
	called red 1 red.so
	equal "$(sum calls '"image":"[^"]*red.so' '"name":"[^a-z_]')" 100 \
	    'calls of code without a name'
}

one_row_and_one_warning() {
	report
	equal "$(grep -c '"image":"[^"]*red.so' rows)" 1 rows
	equal "$(grep -c 'red\.so' advice)" 1 warnings
	called red_leaf 0
	took '[^"]*' 0.06 0.14 red.so
}

test_missing_library() {
	load_red
	rm red.so
	one_row_and_one_warning
}

test_changed_library() {
	for id in sha1 none; do
		load_red -Wl,--build-id=$id
		report
		saw_red
		plugin red -p -O1 -Wl,--build-id=$id
		one_row_and_one_warning
	done
}

test_search_path() {
	load_red
	mkdir copy
	mv red.so copy
	report --search-path=copy prog
	saw_red
}

test_separate_debug_file() {
	load_red -g
	tool objcopy --only-keep-debug red.so red.debug
	tool objcopy --strip-all --add-gnu-debuglink=red.debug red.so
	report
	saw_red
}

test_range_in_a_library() {
	plugin red -p
	host -p
	run_quietly ./prog range \
	    $((0x$(nm -S red.so | awk '$4 == "red" { print $2 }')))
	report
	called red 1 red.so
	called red_leaf 0
	took red 0.06 0.14 red.so
	between "$(field outside_seconds)" 0.06 0.15 'time outside'
}

test_ten_libraries_make_a_small_file() {
	names='l0 l1 l2 l3 l4 l5 l6 l7 l8 l9'
	for library in $names; do
		plugin "$library" -p
	done
	host -p ./l?.so
	# shellcheck disable=SC2086
	run_quietly ./prog linked $names
	report
	called 'l[0-9]_leaf' 1000
	between "$(wc -c <mon.out | tr -d ' ')" 1 100000 bytes
}

# Either it works or it says what would.
test_profiled_module_in_a_plain_host() {
	defines __GLIBC__ || skip "this libc has no mcount, so dlopen refuses"
	plugin red -p
	plain_cc -o prog "$HERE/libraries.c" -ldl
	run ./prog load ./red.so red 100 100 open
	if [ -s err ]; then
		said '^libmon: .*LD_PRELOAD'
		rm -f mon.out
		run_quietly "$(preload)" ./prog load ./red.so red 100 100 open
	fi
	report
	saw_red
}
