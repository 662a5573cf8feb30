# shellcheck shell=sh source=regress/libmon/helpers.sh
# Branch protection: IBT and SHSTK on x86, BTI and PAC on AArch64.
. "$HERE/helpers.sh"

# Sets "flag" to the compiler's option, and "marks" to what readelf then shows.
need_protection() {
	if defines __x86_64__ || defines __i386__; then
		flag=-fcf-protection marks='IBT, SHSTK' landing=endbr
	elif defines __aarch64__; then
		flag=-mbranch-protection=standard marks='BTI, PAC'
		landing='bti|paciasp'
	else
		skip 'this CPU has no such marks'
	fi
	need readelf
	echo 'int one;' | plain_cc "$flag" -x c -c -o probe.o - 2>/dev/null ||
	    skip "$CC has no $flag"
}

# One object without the note takes the protection from the whole program.
test_every_object_is_marked() {
	need_protection
	for archive in "$BUILD"/lib/*.a "$BUILD"/lib/mon/*.a; do
		readelf -n "$archive" >notes
		equal "$(grep -c "$marks" notes)" "$(grep -c '^File:' notes)" \
		    "members of $archive with the note"
	done
	defines __GLIBC__ || return 0
	readelf -n "$BUILD/lib/libmon.so" >notes
	contains notes "$marks"
}

test_every_public_function_has_a_landing_pad() {
	need_protection
	target_nm -g "$BUILD/libmon/libmon.o" | awk '$2 ~ /^[TW]$/' >public
	contains public ' vfork$'
	"$(plain_cc -print-prog-name=objdump)" -d -j .text \
	    "$BUILD/libmon/libmon.o" >code
	equal "$(awk -v landing="$landing" '
	    FILENAME == "public" { name[$1] = $3; next }
	    start in name && $0 !~ landing { print name[start] }
	    { start = /^[0-9a-f]+ </ ? $1 : "" }' public code)" '' 'without one'
}

# The system's start files may be unmarked, so this does without them.  qemu
# then enforces BTI and PAC in the program, its library and libmon.so.
test_marked_program_stays_marked_and_runs() {
	need_protection
	grep -Eq ' __GLIBC_MINOR__ (3[4-9]|[4-9].)' .macros ||
	    skip 'only glibc 2.34 and later run constructors without start files'
	! defines __i386__ || skip 'protected.c has no _start for i386'
	case $RUN in qemu-aarch64*) RUN="$RUN -cpu max" ;; esac
	set -- "$flag" -nostartfiles
	plain_cc "$@" -pthread -o plain "$HERE/protected.c"
	readelf -n plain >notes
	grep -q "$marks" notes || skip 'the plain link is not marked'
	for mode in -p --timed; do
		plugin red $mode "$@"
		for runtime in '' "$BUILD/lib/libmon.so"; do
			build protected.c $mode "$@" -DLIBRARY ./red.so \
			    ${runtime:+"$runtime" -Wl,-rpath,"$BUILD/lib"}
			for file in prog red.so; do
				readelf -n $file >notes
				contains notes "$marks"
			done
			run_quietly ./prog
			report --graph prog
			equal "$(arc calls work leaf)" 2 'calls of leaf'
			called handler 1
			called red_leaf 7 red.so
			took red 0.01 100 red.so
		done
	done
}
