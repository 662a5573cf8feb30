# shellcheck shell=sh
# Names and lines that are not in the file that ran, or not in plain form.
. "$TOP/regress/prof/made.sh"

# Cases must not see the cache of whoever runs them.
HOME=$PWD/home
unset DEBUGINFOD_CACHE_PATH XDG_CACHE_HOME

ID=1122334455667788

write_source() {
	cat >k.c <<-EOF
	static inline __attribute__((always_inline)) void inlined_part(void)
	{
		__asm__ volatile("here: nop");
	}
	static __attribute__((noinline, used)) void hidden(volatile int *p)
	{
		inlined_part();
		++*p;
	}
	void shown(volatile int *p) { hidden(p); ++*p; }
	EOF
}

address_of() {
	nm lib/libk.so | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

# A second at "here", and calls of shown().
profile_library() {
	profile mon.out <<-EOF
	image $PWD/lib/libk.so $ID 0
	arc 0 0 0 2 $(($(address_of shown) + 1)) 3
	pc 0 0 2 $(address_of here) 250 1000000
	EOF
}

# library FLAG ...: lib/libk.so, and its profile.
library() {
	need objcopy
	usual_program
	objcopy prog copy 2>/dev/null || skip "objcopy is not for this target"
	write_source
	mkdir -p lib
	link_image lib/libk.so $ID -fPIC -O2 -g "$@" "$PWD/k.c"
	profile_library
}

# has_all ARGUMENT ...: the names, the inlined frame and the line, in silence.
has_all() {
	exits 0 prof --inline --lines "$@"
	contains out ' inlined_part .*libk\.so.* at .*k\.c:3'
	lacks err 'libk|debug'
	exits 0 prof "$@"
	contains out ' hidden \[libk\.so\]$'
	contains out ' 3 .* shown \[libk\.so\]$'
}

lacks_lines() {
	exits 0 prof --inline --lines "$@"
	lacks out 'k\.c:3|inlined_part'
}

# take_out STRIP-OPTION ...: leaves what was removed in k.debug.
take_out() {
	objcopy --only-keep-debug lib/libk.so k.debug
	objcopy "$@" lib/libk.so
}

without_tools() {
	case $PROF in *' '*) skip "the emulator needs its PATH" ;; esac
	PROF="env PATH=/nowhere $PROF"
}

test_lines_beside_a_symbol_table() {
	library
	take_out --strip-debug --add-gnu-debuglink=k.debug
	lacks_lines prog
	mkdir -p lib/.debug d/.build-id/11 "d/usr/lib/debug$(pwd -P)/lib"
	for place in lib/k.debug lib/.debug/k.debug d/k.debug d/any-name \
	    "d/.build-id/11/${ID#11}.debug" \
	    "d/usr/lib/debug$(pwd -P)/lib/k.debug"; do
		mv k.debug "$place"
		has_all --search-path=d prog
		mv "$place" k.debug
	done
	link_image lib/k.debug 99999999 -fPIC -O2 -g k.c
	lacks_lines prog
}

test_a_debug_link_starts_from_the_real_file() {
	library
	take_out --strip-all --add-gnu-debuglink=k.debug
	mkdir real
	mv lib/libk.so k.debug real
	ln -s ../real/libk.so lib
	has_all prog
}

test_symbols_from_one_file_and_lines_from_another() {
	library
	objcopy --strip-debug lib/libk.so lib/k.debug
	take_out --strip-all --add-gnu-debuglink=lib/k.debug
	mkdir -p d/.build-id/11
	mv k.debug "d/.build-id/11/${ID#11}.debug"
	has_all --search-path=d prog
}

test_sections_that_objcopy_decompresses() {
	library
	mv lib/libk.so plain
	mkdir tmp
	export TMPDIR="$PWD/tmp"
	for way in zlib-gnu zstd; do
		objcopy --compress-debug-sections=$way plain lib/libk.so ||
		    skip "this objcopy has no $way"
		has_all prog
		equal "$(ls -A tmp)" '' "temporary files"
	done
	TMPDIR=$PWD/absent
	lacks_lines prog
	contains err 'libk.so: no lines: no temporary file for objcopy'
	TMPDIR=$PWD/tmp
	without_tools
	lacks_lines prog
	contains err 'libk.so: no lines: objcopy could not decompress'
	equal "$(ls -A tmp)" '' "temporary files"
}

test_compressed_sections_of_another_cpu() {
	need clang ld.lld
	library
	for cpu in aarch64 powerpc; do
		clang --target=$cpu-linux -fPIC -O2 -g -c k.c
		ld.lld -shared --build-id=0x$ID -o lib/libk.so k.o
		profile_library
		case $cpu in aarch64) form=elf64-little ;; *) form=elf32-big ;; esac
		machine=$(od -An -j18 -N2 -tu1 lib/libk.so)
		objcopy -I $form --compress-debug-sections=zlib-gnu lib/libk.so
		# objcopy has forgotten the CPU, so put it back.
		# shellcheck disable=SC2086 # two numbers
		set -- $machine
		poke lib/libk.so 18 "$1"
		poke lib/libk.so 19 "$2"
		has_all prog
	done
}

# share DWZ-OPTION ...: moves the library's names to a file shared with a twin.
share() {
	need dwz
	library -gdwarf-4
	cp lib/libk.so twin
	dwz "$@" lib/libk.so twin
}

finds_the_shared_file() {
	has_all prog
	mkdir d
	mv lib/shared d
	exits 0 prof --inline prog
	contains err 'libk.so: inlined functions may be missing.* shared is not found'
	exits 0 prof --lines prog
	lacks err shared
	has_all --search-path=d prog
	mv d/shared d/renamed
	has_all --search-path=d prog
	# Another build's strings would give wrong names.
	sed s/inlined_part/another_name/ k.c >other.c
	link_image one 99999999 -fPIC -O2 -gdwarf-4 other.c
	cp one two
	dwz "$@" -m lib/shared one two
	exits 0 prof --inline prog
	lacks out another_name
	contains err 'shared is not found'
}

test_the_shared_file_of_dwz() {
	share -m lib/shared -M shared
	finds_the_shared_file
}

test_the_shared_file_of_dwarf_5() {
	need dwz
	dwz --help 2>&1 | grep -q dwarf-5 || skip "this dwz has no --dwarf-5"
	share --dwarf-5 -m lib/shared -M shared
	finds_the_shared_file --dwarf-5
}

# As Fedora has it: a link by build id, and a path from the file that it leads to.
test_a_shared_file_is_relative_to_the_real_debug_file() {
	mkdir -p d/.dwz d/usr/lib64/x d/.build-id/11
	share -m d/.dwz/package -M ../../../.dwz/package
	take_out --strip-all
	mv k.debug d/usr/lib64/x
	ln -s ../../usr/lib64/x/k.debug "d/.build-id/11/${ID#11}.debug"
	has_all --search-path=d prog
}

# The exported name is only among the dynamic symbols, and the other only here.
add_mini_debug_info() {
	need xz
	library
	take_out --strip-all
	objcopy --strip-all --keep-symbol=hidden k.debug mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz lib/libk.so
}

test_mini_debug_info() {
	add_mini_debug_info
	exits 0 prof --save=saved prog
	lacks err stripped
	printf '%s\n' 'hidden 0 1' 'shown 3 0' >expected
	has_rows prog <expected
	mkdir d
	mv k.debug d
	has_all --search-path=d prog
	without_tools
	exits 0 prof prog
	contains out '<no-symbol>'
	contains err 'libk.so: stripped.* xz failed to unpack that, or is not on PATH'
	has_rows saved <expected
}

test_damaged_mini_debug_info() {
	add_mini_debug_info
	head -c 100 mini.xz >cut.xz
	xz <k.c >text.xz
	for damaged in cut.xz text.xz; do
		objcopy --update-section .gnu_debugdata=$damaged lib/libk.so
		has_rows prog <<-EOF
		<no-symbol> 0 1
		shown 3 0
		EOF
		contains err 'libk.so: stripped.*gnu_debugdata'
	done
}

# cache DIRECTORY NAME FILE: moves the file into debuginfod's cache.
cache() {
	mkdir -p "$1/$ID"
	mv "$3" "$1/$ID/$2"
}

test_the_places_of_debuginfods_cache() {
	library
	take_out --strip-all
	cache home/.cache/debuginfod_client debuginfo k.debug
	has_all prog
	export XDG_CACHE_HOME="$PWD/xdg"
	lacks_lines prog
	mv home/.cache xdg
	has_all prog
	mkdir home/.debuginfod_client_cache
	lacks_lines prog
	mv "xdg/debuginfod_client/$ID" home/.debuginfod_client_cache
	has_all prog
	export DEBUGINFOD_CACHE_PATH="$PWD/chosen"
	lacks_lines prog
	mv home/.debuginfod_client_cache chosen
	has_all prog
	exits 0 prof --save=saved prog
	: >"chosen/$ID/debuginfo"
	lacks_lines prog
	lacks err debuginfo
	has_all saved
}

test_a_library_and_a_shared_file_in_debuginfods_cache() {
	export DEBUGINFOD_CACHE_PATH="$PWD/cache"
	share -m shared -M /absent/shared
	cache cache executable lib/libk.so
	shared_id=$(readelf -n shared | sed -n 's/.*Build ID: //p')
	mkdir "cache/$shared_id"
	mv shared "cache/$shared_id/debuginfo"
	has_all prog
}

test_sources_in_debuginfods_cache() {
	export DEBUGINFOD_CACHE_PATH="$PWD/cache"
	library "-fdebug-prefix-map=$PWD=/src/a+b"
	mv k.c text
	echo 'another file of that name' >k.c
	for name in 'source##src##a+b##k.c' 'source-0d088bc4-#src#a#b#k.c'; do
		cache cache "$name" text
		exits 0 prof --annotate prog
		contains out '1\.00.*here: nop'
		contains out '/src/a\+b/k\.c'
		lacks err newer
		mv "cache/$ID/$name" text
	done
	: >"cache/$ID/$name"
	mv text k.c
	exits 0 prof --annotate prog
	contains out '1\.00.*here: nop'
}

test_a_library_is_found_by_its_build_id() {
	library
	mkdir d
	take_out --strip-all
	mv lib/libk.so d/other-name
	echo global other 512 | image d/libk.so 99999999
	mkfifo d/pipe
	mkdir d/directory
	echo old >d/report
	exits 0 prof --search-path=absent:d --output=d/report prog
	contains d/report ' 3 .* shown \[libk\.so\]$'
	mv k.debug d/zz
	has_all --search-path=d prog
	rm d/other-name
	has_all --search-path=d prog
}

# in_a_library LINKER-OPTION: a real run, of a library that is then renamed.
in_a_library() {
	echo 'int work(int n) { return n; }' >work.c
	echo 'int work(int); int main(void) { return work(0) + work(0); }' >main.c
	"$BUILD/bin/moncc" -p -shared -fPIC -o libw.so work.c "$1"
	"$BUILD/bin/moncc" -p -o prog main.c "$PWD/libw.so"
}

is_found_when_renamed() {
	$RUN ./prog
	rows prog >got
	contains got '^work 2 '
	mkdir d
	mv libw.so d/other-name
	rows --search-path=d prog >got
	contains got '^work 2 '
}

test_a_library_is_found_by_its_code() {
	in_a_library -Wl,--build-id=none
	is_found_when_renamed
}

# As Go's linker leaves it, so the runtime records the code's digest instead.
test_a_build_id_outside_every_segment() {
	need objcopy
	in_a_library -Wl,--build-id=none
	pack le32 i4 i4 i3 sGNU b0 i7 >note
	objcopy --add-section .note.gnu.build-id=note libw.so 2>/dev/null ||
	    skip "objcopy is not for this target"
	readelf -n libw.so | grep -q 'Build ID' || skip "the target is big-endian"
	is_found_when_renamed
}

# job MICROSECONDS: that long in each of three stripped programs' hidden code.
job() {
	need objcopy
	usual_program
	objcopy --strip-all prog a 2>/dev/null || skip "objcopy is not for this target"
	cp a b
	cp a c
	profile mon.out <<-EOF
	fact flags 256
	image $PWD/a 11111111 1
	image $PWD/b 11111111 1
	image $PWD/c 11111111 1
	pc 0 0 2 0x10010 250 10000000
	pc 0 0 2 0x10200 250 $1
	pc 0 0 3 0x10200 250 $(($1 + 1))
	pc 0 0 4 0x10200 250 $1
	EOF
}

test_a_job_gets_one_line_for_each_cause() {
	job 100000
	exits 0 prof mon.out
	lacks err stripped
	job 1000000
	exits 0 prof mon.out
	equal "$(grep -c stripped err)" 1 "lines about stripping"
	contains err '/b: stripped.*likewise 2 other files'
	rm a b c
	exits 0 prof mon.out
	equal "$(grep -c missing err)" 1 "lines about missing files"
	contains err '/a: the program is missing.*likewise 2 other files'
}
