# shellcheck shell=sh source=regress/libmon/helpers.sh
# Where the profile goes, and what happens when it cannot.
. "$HERE/helpers.sh"

is_whole() {
	report prog "$1"
	called leaf 1000
}

test_profdir() {
	build guest.c -p
	mkdir 'a b'
	run_quietly PROFDIR='a b' "$PWD/prog" plain
	profiles
	equal "$(ls 'a b')" "$(cat out).prog"
	is_whole "a b/$(cat out).prog"
}

test_empty_profdir_turns_profiling_off() {
	build monitor.c -p
	run_quietly PROFDIR= ./prog restart same
	equal "$(echo *)" 'err out prog' files
}

test_missing_profdir_is_reported() {
	build guest.c -p
	run PROFDIR=absent ./prog plain
	said '^libmon: .*absent'
	[ ! -e absent ] || fail 'the directory was made'
}

test_overlong_profdir_is_reported() {
	build guest.c -p
	run PROFDIR="$(printf '%09000d' 0)" ./prog plain
	said '^libmon: '
}

test_set_id_program_ignores_profdir() {
	need_root 'give a program away'
	need_native 'set-id has no effect'
	build guest.c -p
	mkdir chosen
	chgrp 65534 prog
	chmod g+s prog
	run_quietly PROFDIR=chosen ./prog set_id
	equal "$(ls chosen)" '' 'files in PROFDIR'
	profiles mon.out
}

test_mode_follows_the_umask() {
	build guest.c -p
	umask 027
	run_quietly ./prog plain
	equal "$(find mon.out -perm 640)" mon.out 'files of mode 640'
}

test_old_file_is_replaced_not_rewritten() {
	build guest.c -p
	echo old >mon.out
	ln mon.out held
	run_quietly ./prog plain
	equal "$(cat held)" old
	is_whole mon.out
	equal "$(ls -A)" "$(printf '%s\n' advice err held json mon.out out prog rows)"
}

test_symbolic_links_are_not_followed() {
	build guest.c -p
	echo precious >target
	for target in target dangling; do
		ln -sf $target mon.out
		ln -sf $target mon.out.live
		run_quietly ./prog plain
		equal "$(cat target)" precious
		[ ! -e dangling ] || fail 'a file was made through the link'
		[ ! -L mon.out ] || fail 'mon.out is still a link'
		is_whole mon.out
	done
}

test_failed_write_keeps_the_old_file_and_the_live_one() {
	build guest.c -p
	echo old >mon.out
	run ./prog limit_file_size
	said '^libmon: .*mon\.out'
	equal "$(cat mon.out)" old
	profiles mon.out mon.out.live
	is_whole mon.out.live
}

test_file_size_limit_from_the_start() {
	build guest.c -p
	(ulimit -f 1 && run ./prog plain)
	said '^libmon: .*mon\.out'
	profiles
	(ulimit -f 400 && run ./prog plain)
	is_whole mon.out
}

# on_small_disk ARGUMENT ...: runs prog on 1 MB, and fetches what it left.
on_small_disk() {
	need_native 'a page without disk space kills the emulator itself'
	need unshare
	mkdir disk
	unshare -rm mount -t tmpfs none disk 2>/dev/null ||
	    skip 'cannot mount a small file system'
	# shellcheck disable=SC2016
	exits 0 unshare -rm sh -ec 'mount -t tmpfs -o size=1m none disk
	    cd disk; "$@"; cp mon.out* ..' sh ../prog "$@"
}

test_full_disk() {
	build guest.c -p
	on_small_disk fill_disk
	said '^libmon: .*mon\.out'
	profiles mon.out.live
	report
	called work 2
}

test_disk_that_was_full_for_a_while() {
	build guest.c -p
	on_small_disk fill_disk then_make_room
	profiles mon.out
	report
	called leaf 1200
}

test_read_only_directory() {
	build guest.c -p
	plain_cc -o confine "$HERE/confine.c"
	mkdir shut
	chmod 555 shut
	# shellcheck disable=SC2086
	(cd shut && exec $RUN ../confine privileges $RUN ../prog plain) >out 2>err
	said '^libmon: .*mon\.out'
	profiles
}

test_unwritable_directory_at_the_stop() {
	build guest.c -p
	mkdir shut
	chmod 555 shut
	chmod 777 .
	confined privileges ./prog change_directory shut
	profiles mon.out
	is_whole mon.out
}

test_runs_at_once_in_one_directory() {
	build guest.c -p
	for _ in 1 2 3 4 5 6; do
		# shellcheck disable=SC2086
		$RUN ./prog plain >>pids 2>>complaints || echo $? >>complaints &
	done
	wait
	equal "$(cat complaints)" '' complaints
	for file in mon.out*; do
		is_whole "$file"
	done
	equal "$(find . -name 'mon.out*[a-z]*')" '' 'other files'
}

test_only_its_owner_may_write_the_live_file() {
	build processes.c -p
	umask 0
	# shellcheck disable=SC2086 # RUN may hold several words
	exits 3 $RUN ./prog ending _exit
	equal "$(find mon.out.live -perm 644)" mon.out.live 'files of mode 644'
}
