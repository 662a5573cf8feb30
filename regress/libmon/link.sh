# shellcheck shell=sh source=regress/libmon/helpers.sh
# Every way to put libmon into a program gives the same profile.
. "$HERE/helpers.sh"

profiles_rightly() {
	run_quietly "$@" ./prog
	profiles mon.out
	report
	called main 1
	called leaf 4321
	took burn 0.06 0.15
	historical mon.out
	equal "$(classic leaf)" 4321 'classic count'
	sampled "$(classic burn 3)" 5 15 'classic ticks'
	rm mon.out
}

linked() {
	need_toolchain "$@"
	build link.c -p "$@"
	profiles_rightly
}

linked_to_shared_library() {
	plain_cc -pg -o prog "$HERE/link.c" "$@" -L"$BUILD/lib" -lmon \
	    -Wl,-rpath,"$BUILD/lib"
	readelf -d prog >dynamic
	contains dynamic 'NEEDED.*libmon'
	profiles_rightly
}

# Before glibc 2.34, libmon.a needs these two; later they are empty.
with_archive() {
	plain_cc -o prog "$@" -ldl -lpthread
}

need_fentry() {
	defines __x86_64__ || skip '-mfentry is for x86-64'
}

test_fixed() { linked -fno-pie -no-pie; }
test_pie() { linked -fPIE -pie; }
test_static() { linked -static; }
test_static_pie() { linked -fPIE -static-pie; }
test_shared_library() { linked_to_shared_library; }
test_shared_library_fixed() { linked_to_shared_library -fno-pie -no-pie; }
test_fentry() { need_fentry && linked -mfentry; }
test_fentry_static() { need_fentry && linked -mfentry -static; }

test_fixed_clang() { use_clang && test_fixed; }
test_pie_clang() { use_clang && test_pie; }
test_static_clang() { use_clang && test_static; }
test_static_pie_clang() { use_clang && test_static_pie; }
test_shared_library_clang() { use_clang && test_shared_library; }
test_fentry_clang() { use_clang && test_fentry; }

# On these CPUs clang does not tell the hook who called.
test_clang_objects_get_no_invented_caller() {
	need clang
	target=$(plain_cc -dumpmachine)
	case $target in
	aarch64* | riscv64* | s390x*) ;;
	*) skip "clang passes the caller on $target" ;;
	esac
	clang --target="$target" -pg -fPIE -c "$HERE/link.c"
	moncc -p -o prog link.o
	run_quietly ./prog
	report --graph prog
	called leaf 4321
	for pair in main:4000 before_main:1 at_exit:20 after_main:300; do
		count=$(arc calls "${pair%:*}" leaf)
		[ "$count" -eq 0 ] || equal "$count" "${pair#*:}" "${pair%:*}"
	done
	equal "$(arc calls '(leaf|burn)' '[^"]*')" 0 'calls by leaves'
	equal "$(sum calls '"caller":"[^<]' '"callee":"leaf"')" \
	    "$(arc calls '([a-z_]*main|at_exit)' leaf)" 'calls by named callers'
}

test_link_time_optimisation() { linked -O2 -flto; }
test_unused_sections_dropped() { linked -ffunction-sections -Wl,--gc-sections; }
test_no_build_id() { linked -Wl,--build-id=none; }

test_unusual_link_base() {
	linked -fno-pie -no-pie -Wl,-Ttext-segment=0x23450000
}

test_archive_without_the_driver() {
	for flags in -O0 -static; do
		with_archive -pg $flags "$HERE/link.c" "$BUILD/lib/libmon.a"
		profiles_rightly
	done
}

test_library_named_before_the_objects() {
	defines __GLIBC__ || skip 'no start file refers to libmon on this libc'
	with_archive -pg "$BUILD/lib/libmon.a" "$HERE/link.c"
	profiles_rightly
}

test_p_only_when_compiling() {
	moncc -p -c "$HERE/link.c"
	moncc -o prog link.o
	profiles_rightly
	with_archive link.o "$BUILD/lib/libmon.a"
	profiles_rightly
}

test_p_only_when_linking() {
	moncc -c "$HERE/link.c"
	moncc -p -o prog link.o
	run_quietly ./prog
	report
	called leaf 0
	took burn 0.06 0.15
	contains advice ' -p'
}

test_preload_upgrades_a_gprof_binary() {
	defines __GLIBC__ || skip 'this libc cannot link -pg by itself'
	plain_cc -pg -o prog "$HERE/link.c"
	profiles_rightly "$(preload)"
}

# Before 2.34, glibc came in four parts.
test_library_needs_only_libc() {
	readelf -d "$BUILD/lib/libmon.so" | grep NEEDED >needed
	# ARM's unwinding tables name a routine of the compiler's library.
	! defines __arm__ || sed -i /libgcc_s/d needed
	equal "$(grep -Ev '\[(lib(c|dl|pthread|rt)\.so|ld)' needed)" '' 'other libraries'
}
