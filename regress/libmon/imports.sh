# shellcheck shell=sh source=regress/libmon/helpers.sh
# What the runtime asks of libc.
. "$HERE/helpers.sh"

# ISO C keeps these from programs: its own functions, and some prefixes.
RESERVED='_.*|(mem|str|tss_|thrd_)[a-z].*|atexit|exit|getenv|rename'
# libc has no other name for these.  Only musl needs getauxval, and only
# glibc before 2.36 dlvsym.
UNAVOIDABLE='dlsym|dlvsym|dl_iterate_phdr|getauxval|pthread_atfork'
# Only sigwait and its kin call the first two, and pthread_create the third.  The
# rest are never called, and only bring a member of a static libc into the link.
IN_WRAPPERS='pthread_setcanceltype|pthread_testcancel|pthread_attr_getstacksize'
IN_WRAPPERS="$IN_WRAPPERS|mq_notify|posix_spawn"

test_runtime_imports_only_reserved_names() {
	need_linux_back_end 'calls the functions of POSIX'
	nm -u "$BUILD/libmon/libmon.o" | awk '{ print $NF }' >imports
	# libmon's own wrappers are no import, but the program's would replace them.
	for source in "$TOP"/libmon/*/unix/*.c "$TOP"/libmon/*/linux/*.c; do
		object=${source#"$TOP"}
		case $source in */shared_only.c | */spawn.c) continue ;; esac
		nm -u "$BUILD${object%.c}.o" | awk '$NF !~ /^mon_/ { print $NF }'
	done >>imports
	contains imports '^getenv$'
	grep -Evx "$RESERVED|$UNAVOIDABLE|$IN_WRAPPERS|\.TOC\." imports >others ||
	    true
	equal "$(xargs <others)" '' 'names that a program may define'
}

test_program_may_have_its_own_write_and_close() {
	need_linux_back_end 'calls the functions of POSIX'
	for mode in -p --timed; do
		build own_names.c -std=c11 $mode
		run_quietly ./prog
		profiles mon.out
		report
		called main 1
		measured "$(self work)" 0.02 1 seconds
	done
}
