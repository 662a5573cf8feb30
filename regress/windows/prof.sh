# shellcheck shell=sh disable=SC2086 source=regress/windows/wine.sh
# prof reads PE files; and prof.exe and moncc.exe run.
. "$HERE/wine.sh"

prof_exe() {
	$RUN "$BUILD/bin/prof.exe" "$@"
}

# with_library FLAG ...: runs prog.exe, which calls into lib.dll.
with_library() {
	cat >lib.c <<-'EOF'
	int shown(void) __asm__("shown@8");
	static int hidden(void) { return 0; }
	int shown(void) { return hidden() + hidden(); }
	static int hidden_too(void) { return CONSTANT; }
	int with_a_name_of_some_length(void) { return hidden_too(); }
	EOF
	cat >main.c <<-'EOF'
	int shown(void) __asm__("shown@8"), with_a_name_of_some_length(void);
	int main(void) { return shown() + with_a_name_of_some_length(); }
	EOF
	moncc -p -shared -DCONSTANT=0 -o lib.dll lib.c "$@"
	moncc -p -o prog.exe main.c lib.dll -lmon "$@"
	play
}

named_in_library() {
	called shown 1 lib.dll
	called with_a_name_of_some_length 1 lib.dll
	called hidden "$1" lib.dll
}

test_stripped_library_has_its_exports() {
	for id in sha1 none; do
		with_library -Wl,--build-id=$id
		named_in_library 2
		tool objcopy --only-keep-debug lib.dll lib.debug
		tool strip lib.dll
		report prog.exe
		named_in_library 0
		called '<no-symbol>' 3 lib.dll
		tool objcopy --add-gnu-debuglink=lib.debug lib.dll
		report prog.exe
		named_in_library 2
	done
}

test_another_build_is_noticed() {
	for id in sha1 none; do
		with_library -Wl,--build-id=$id
		moncc -p -shared -DCONSTANT=1 -o lib.dll lib.c -Wl,--build-id=$id
		report prog.exe
		contains advice 'lib\.dll: the library has changed'
		called shown 0
		echo 'int added(void) { return 1; }' >>main.c
		moncc -p -o prog.exe main.c lib.dll -lmon -Wl,--build-id=$id
		refuses 'mon\.out: stale: prog\.exe was rebuilt' prof prog.exe
	done
}

test_names_of_32_bit_code() {
	cat >narrow.c <<-'EOF'
	int __stdcall standard(int a, int b) { return a + b; }
	int __fastcall fast(int a) { return a; }
	static int _under(void) { return 0; }
	int plain(void) { return _under(); }
	EOF
	$CC -m32 -c narrow.c
	need ld
	ld -m i386pe -e _plain -o narrow.exe narrow.o
	tool nm narrow.exe >listing
	contains listing ' _standard@8$'
	contains listing ' @fast@4$'
	# lowpc 0x401000, highpc 0x401040, no slots, and one bucket of 100.
	printf '\0\20@\0@\20@\0\0\0\0\0d\0' >mon.out
	report -z narrow.exe
	for function in standard fast _under plain; do
		took $function 0.05 0.5
	done
}

test_damaged_programs() {
	with_library
	size=$(wc -c <prog.exe)
	for kept in 2 100 300 $((size / 2)) $((size - 1)); do
		head -c $kept prog.exe >short.exe
		refuses '^prof: short\.exe: the PE file is cut short' prof short.exe
	done
	head -c 1000 lib.dll >short.dll
	mv short.dll lib.dll
	report prog.exe
	contains advice 'lib\.dll: the library cannot be read'
}

test_advice_when_there_is_no_profile() {
	with_library
	rm mon.out
	refuses 'run the program first' prof prog.exe
	echo 'int main(void) { return 0; }' >empty.c
	moncc -o empty.exe empty.c
	refuses 'empty\.exe was not built for profiling' prof empty.exe
}

test_program_is_found_without_its_suffix() {
	with_library
	prof prog.exe >expected
	prof prog | cmp - expected
	prof | cmp - expected
}

test_prof_exe_agrees_with_the_host() {
	build monitor.c -p
	play whole
	for options in -z --format=json --graph --threads --format=folded; do
		prof $options prog.exe >expected
		exits 0 prof_exe $options prog
		tr -d '\r' <out | diff expected -
	done
	prof --format=gmon prog.exe >expected
	exits 0 prof_exe --format=gmon prog.exe
	cmp expected out
	exits 0 prof_exe
	contains out ' 1000 .* after'
	refuses '^prof: absent: no such file' prof_exe absent
	exits 2 prof_exe --absent
}

test_prof_exe_sums() {
	with_library
	cp mon.out sum
	exits 0 prof_exe --sum=sum prog sum mon.out
	report prog.exe sum
	called hidden 4 lib.dll
}

# Writes a program that copies its arguments to the file seen, one to a line.
spy() {
	cat >spy.c <<-'EOF'
	#include <stdio.h>
	int main(int argc, char **argv) {
		FILE *seen = fopen("seen", "wb");
		for (int i = 1; i < argc; i++)
			fprintf(seen, "%s\n", argv[i]);
		puts("0000000000001000 T spied");
		return 0;
	}
	EOF
	$CC -o "$1" spy.c
}

test_prof_exe_runs_tools() {
	spy nm.exe
	echo text >'a  b'
	printf '\0\20\0\0@\20\0\0\0\0\0\0d\0' >mon.out
	exits 0 prof_exe 'a  b'
	contains out ' spied'
	equal "$(cat seen)" 'a  b' 'arguments of nm'
}

test_moncc_exe_passes_arguments_on() {
	spy compiler.exe
	set -- --version 'a b' 'say "so"' "ends\\" '*.c'
	run_quietly MONCC=./compiler.exe "$BUILD/bin/moncc.exe" "$@"
	printf '%s\n' "$@" | diff - seen
}

test_install() {
	make -s -C "$TOP" O="$BUILD" CC="$CC" PREFIX="$PWD/prefix" install
	(cd prefix && find bin lib -maxdepth 1 ! -type d | sort | xargs) >files
	equal "$(cat files)" "bin/mon.dll bin/monc++.exe bin/moncc.exe \
bin/prof.exe lib/libmon.a lib/libmon.dll.a"
	$CC -p -Iprefix/include -o prog.exe "$HERE/monitor.c" -Lprefix/lib \
	    -lmon -static -pthread
	play whole
	called after 1000
	make -s -C "$TOP" O="$BUILD" CC="$CC" PREFIX="$PWD/prefix" uninstall
	equal "$(find prefix ! -type d)" '' 'left by uninstall'
}
