# shellcheck shell=sh source=regress/libmon/helpers.sh
# libmon(7) lists the runtime's system calls, for those who write filters.
. "$HERE/helpers.sh"

# Leaves the names in the manual's list in the file listed, one to a line.
read_manual() {
	sed -n '/^\.Ss System calls/,/^\.S[hs] [^S]/p' "$TOP/man/libmon.7" |
	    tr -c 'a-z0-9_' '\n' | sort -u >listed
	contains listed '^timer_create$'
}

test_manual_lists_the_system_calls_in_the_source() {
	read_manual
	cat "$TOP"/libmon/*/linux/*.[ch] | tr -d ' \t\n' |
	    grep -Eo '(MON_CALL|CHECKED)\([a-z0-9_]+[,)]' |
	    sed -E 's/.*\(//; s/(_large)?.$//; s/^(map|mmap2)$/mmap/' |
	    sed 's/^fstatat$/newfstatat/' | grep -vx name | sort -u >made
	contains made '^perf_event_open$'
	equal "$(comm -23 made listed | xargs)" '' 'calls that are not listed'
}

# traced FILE COMMAND ...: adds the names of its system calls to the file.
traced() {
	names=$1
	shift
	strace -f -qq -o trace "$@" >out 2>err || fail "$*:" "$(cat err)"
	sed -En 's/^[0-9]+ +([a-z0-9_]+)\(.*/\1/p' trace >>"$names"
}

test_manual_lists_the_system_calls_that_are_seen() {
	need strace
	need_linux_back_end 'leaves its system calls to libc'
	need_native "the calls are the emulator's"
	defines __LP64__ || skip 'the list has the names of 64-bit CPUs'
	strace -o trace true 2>err || skip 'strace cannot trace here'
	read_manual
	build_plain guest.c
	traced unprofiled ./plain brief
	for mode in -p --timed; do
		build guest.c $mode
		traced profiled ./prog brief
		traced profiled -E PROFHZ=1000 -E PROFDIR=. ./prog brief
	done
	contains profiled '^timer_create$'
	sort -u unprofiled listed >known
	equal "$(sort -u profiled | comm -23 - known | xargs)" '' \
	    'calls that are not listed'
}
