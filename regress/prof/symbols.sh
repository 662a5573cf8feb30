# shellcheck shell=sh
# Which name an address gets, and where an image's symbols are found.
. "$TOP/regress/prof/made.sh"

# samples FILE ADDRESS ...: a second at each address of the program.
samples() {
	samples_file=$1
	shift
	printf 'pc 0 0 1 %s 250 1000000\n' "$@" | profile "$samples_file"
}

test_sizes_are_respected() {
	usual_program
	samples mon.out 0x103ff 0x10400 0x104ff 0x10500 0x10600 0xffff
	has_rows prog <<-EOF
	<no-symbol> 0 4
	light 0 1
	never 0 1
	EOF
}

test_a_function_without_a_size_ends_at_the_next_or_with_its_section() {
	image prog 11111111 <<-EOF
	unsized first 256
	unsized last 256
	EOF
	samples mon.out 0x100ff 0x10100 0x101ff 0x10200
	has_rows prog <<-EOF
	<no-symbol> 0 1
	first 0 1
	last 0 2
	EOF
}

test_the_public_alias_is_shown() {
	image prog 11111111 <<-EOF
	alias static a 256
	alias global __libc_write 256
	weak write 256
	alias global cfree 256
	alias weak f 256
	label L
	global free 256
	static f.part.0 256
	static f.cold 256
	EOF
	samples mon.out 0x10000 0x10100 0x10200 0x10300
	equal "$(names -a prog)" "write free f.part.0 f.cold"
}

test_labels_do_not_split_a_function() {
	# shellcheck disable=SC2016 # mapping symbols
	printf '%s\n' 'global f 0' 'gap 16' 'label "$x"' 'gap 16' 'label loop' \
	    'gap 16' 'size f 48' 'unsized g 16' 'label "$d.1"' 'gap 16' \
	    'label ".L7"' 'gap 16' | assembly | grep -v '^.size f, 0' >image.s
	link_image prog 11111111 -Wa,-L -Wl,--discard-none image.s
	samples mon.out 0x10010 0x10020 0x10040 0x10050
	has_rows prog <<-EOF
	f 0 2
	g 0 2
	EOF
}

test_statics_of_one_name_are_told_apart() {
	for source in 1:a.c 2:b.c 3:b.c; do
		printf 'file %s\nstatic helper 256\n' "${source#*:}" |
		    assembly >"${source%:*}.s"
	done
	echo global helper 256 | assembly >4.s
	link_image prog 11111111 1.s 2.s 3.s 4.s
	for calls in 1 2 3 4; do
		echo arc 0 0 0 1 0x10$((calls - 1))08 $calls
	done | profile mon.out
	exits 0 prof -ah prog
	awk '{ print $4, $6, $7 }' out | sed 's/ $//' >got
	same got <<-EOF
	1 helper (a.c)
	2 helper (b.c:0x10100)
	3 helper (b.c:0x10200)
	4 helper
	EOF
	exits 0 prof --format=json prog
	contains out '"name": "helper", .*"calls": 1, .*"file": "a.c"'
}

# The return address of M.a's hook is the first byte of M.b.
test_marks() {
	printf '%s\n' 'unsized f 32' 'label M.a' 'gap 8' 'label M.b' 'gap 88' \
	    'size f 128' 'gap 128' 'unsized g 64' 'label M.b.17' 'gap 64' \
	    'size g 128' | assembly >image.s
	link_image prog 11111111 image.s
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10008 1
	arc 0 0 0 1 0x10028 2
	arc 0 0 0 1 0x10030 3
	arc 0 0 0 1 0x10108 4
	arc 0 0 0 1 0x10148 5
	pc 0 0 1 0x1001f 250 1000000
	pc 0 0 1 0x1007f 250 2000000
	pc 0 0 1 0x10080 250 4000000
	pc 0 0 1 0x10140 250 8000000
	EOF
	has_rows prog <<-EOF
	<no-symbol> 0 4
	M.a 2 0
	M.b 8 10
	f 1 1
	g 4 0
	EOF
	quiet
	has_rows -l prog <<-EOF
	<no-symbol> 0 4
	f 1 3
	g 4 8
	EOF
}

test_only_the_lowest_hook_is_an_entry() {
	usual_program
	profile mon.out <<-EOF
	arc 0 0 0 1 0x10180 1024
	arc 0 0 0 1 0x10108 1
	arc 0 0 0 1 0x10410 2
	arc 0 0 0 1 0x10420 3
	EOF
	has_rows prog <<-EOF
	<no-symbol> 5 0
	heavy 1 0
	EOF
	contains err '1024 calls are not shown.* heavy.*link-time'
}

test_every_width_and_byte_order() {
	need clang ld.lld
	printf '%s\n' 'global main 256' 'static heavy 256' | assembly >image.s
	for machine in i386:4:0 mips:4:1 x86_64:8:0 powerpc64:8:1; do
		clang --target="${machine%%:*}-linux" -c image.s 2>/dev/null ||
		    skip "clang cannot assemble for ${machine%%:*}"
		ld.lld -shared -Ttext=0x10000 --build-id=0x11111111 -o prog image.o
		raw_profile mon.out <<-EOF
		shape $(echo "${machine#*:}" | tr : ' ') 1 0x10000 0x10200
		image prog 11111111 1
		thread 1 1 prog
		arc 0 0 0 1 0x10108 5000000000
		pc 0 0 1 0x100ff 250 1000000
		EOF
		has_rows prog <<-EOF
		heavy 5000000000 0
		main 0 1
		EOF
	done
}

test_a_moved_program_is_recognised() {
	usual_run
	mkdir elsewhere
	mv prog elsewhere/renamed
	equal "$(names elsewhere/renamed)" "heavy hidden light mcount main"
}

test_a_program_without_a_build_id_is_recognised_by_its_code() {
	# The builds have one size, and differ in more than the digest skips.
	cat >prog.c <<-'EOF'
	int f(int n) { return n; }
	void unused(void) { __asm__(".fill 4096, 1, " N); }
	int main(void) { return f(0); }
	EOF
	"$BUILD/bin/moncc" -p -DN='"1"' -Wl,--build-id=none -o prog prog.c
	$RUN ./prog
	mv prog moved
	rows moved >got
	contains got '^f 1 '
	objcopy --only-keep-debug moved moved.debug 2>/dev/null &&
	    objcopy --strip-all --add-gnu-debuglink=moved.debug moved && {
		rows moved >got
		contains got '^f 1 '
		echo >>moved.debug
		refuses stripped prof moved
	}
	"$BUILD/bin/moncc" -p -DN='"2"' -Wl,--build-id=none -o prog prog.c
	refuses stale prof prog
}

# A second in each of the program and the two functions of lib/libx.so.
library_run() {
	usual_program
	mkdir lib
	printf '%s\n' 'global shown 256' 'static inner 256' |
	    image lib/libx.so 22222222
	profile mon.out <<-EOF
	image $PWD/lib/libx.so 22222222 0
	arc 0 0 0 1 0x10008 1
	arc 0 0 0 2 0x10008 3
	pc 0 0 1 0x10010 250 1000000
	pc 0 0 2 0x10010 250 1000000
	pc 0 0 2 0x10110 250 1000000
	EOF
}

has_all_of_the_library() {
	has_rows "$@" prog <<-EOF
	inner 0 1
	main 1 1
	shown 3 1
	EOF
	quiet
}

has_one_row_for_the_library() {
	has_rows prog <<-EOF
	<no-symbol> 3 2
	main 1 1
	EOF
	equal "$(grep -c '' err)" 1 warnings
	contains err "libx.so: the library $1.*--search-path"
}

need_objcopy() {
	need objcopy
	objcopy prog copy 2>/dev/null || skip "objcopy is not for this target"
}

test_images_are_shown() {
	library_run
	has_all_of_the_library
	contains out '"name": "shown", "image": "libx.so"'
	contains out '"name": "main", "image": "prog"'
	exits 0 prof prog
	contains out '  shown \[libx.so\]$'
	contains out '  main$'
}

test_images_without_files_and_images_of_one_name() {
	library_run
	mkdir other
	cp lib/libx.so other
	profile mon.out <<-EOF
	image lib/libx.so 22222222 0
	image other/libx.so 22222222 0
	image [vdso] - 2
	arc 0 0 0 2 0x10008 3
	pc 0 0 2 0x10010 250 4000000
	pc 0 0 3 0x10010 250 3000000
	pc 0 0 4 0x10010 250 2000000
	pc 0 0 0 0x10010 250 1000000
	EOF
	exits 0 prof -h prog
	quiet
	cut -c 45- out >got
	same got <<-EOF
	shown [lib/libx.so]
	shown [other/libx.so]
	<no-symbol> [vdso]
	<no-symbol> [<no-image>]
	EOF
}

test_a_missing_or_changed_library() {
	library_run
	mkdir -p kept "root$PWD/lib"
	mv lib/libx.so kept
	has_one_row_for_the_library "is missing"
	echo global other 512 | image lib/libx.so 33333333
	has_one_row_for_the_library "has changed"
	has_all_of_the_library --search-path=nowhere:lib:kept
	mv kept/libx.so "root$PWD/lib"
	has_all_of_the_library --search-path=nowhere --search-path=root
	head -c 100 "root$PWD/lib/libx.so" >lib/libx.so
	has_one_row_for_the_library "cannot be read"
	mv "root$PWD/lib/libx.so" .
	has_all_of_the_library
}

test_a_stripped_library_and_its_debug_file() {
	library_run
	need_objcopy
	objcopy --only-keep-debug lib/libx.so x.debug
	objcopy --strip-all --add-gnu-debuglink=x.debug lib/libx.so
	has_rows prog <<-EOF
	<no-symbol> 0 1
	main 1 1
	shown 3 1
	EOF
	mkdir -p lib/.debug debug/.build-id/22
	for place in lib/x.debug lib/.debug/x.debug debug/x.debug \
	    debug/.build-id/22/222222.debug; do
		mv x.debug $place
		has_all_of_the_library --search-path=debug
		mv $place x.debug
	done
	echo global other 512 | image lib/x.debug 33333333
	rows prog >got
	lacks got other
}

test_a_stripped_program() {
	library_run
	need_objcopy
	objcopy --strip-all prog stripped
	rows stripped >got
	contains got '^inner 0 1$'
	quiet # main is exported, so nothing was lost
	samples mon.out 0x10010
	refuses '^prof: stripped: stripped.*without -s' prof stripped
}

# The 64-bit header has the section table's offset at 40, the 32-bit one at 32.
test_a_program_without_sections_is_stripped_and_not_stale() {
	usual_run
	offset=32
	[ "$(od -An -j4 -N1 -tu1 prog | tr -d ' ')" = 1 ] || offset=40
	pack le32 z$((offset == 40 ? 8 : 4)) |
	    dd of=prog bs=1 seek=$offset conv=notrunc 2>/dev/null
	refuses '^prof: prog: stripped' prof prog
}

test_a_program_without_sections_is_not_said_to_have_names() {
	need llvm-objcopy
	library_run
	llvm-objcopy --strip-sections prog bare
	rows bare >got
	contains err 'stripped, so its functions share one row'
}

test_a_static_of_libmon_does_not_rename_the_users() {
	printf 'file prog.c\nstatic install 256\nstatic relay 256\n' |
	    assembly >user.s
	assembly >runtime.s <<-EOF
	file start.c
	static mon_code_begins 16
	static install 16
	static mon_code_ends 16
	EOF
	printf 'file wrap_signals.c\nstatic relay 16\n' | assembly >wrappers.s
	link_image prog 11111111 user.s runtime.s wrappers.s
	samples mon.out 0x10230
	exits 0 prof -z -a -h prog
	sed 's/.*   //' out >got
	same got <<-EOF
	install
	relay
	relay (wrap_signals.c) [libmon]
	EOF
}
