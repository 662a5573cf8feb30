# shellcheck shell=sh disable=SC2086 source=regress/windows/wine.sh
# A program and its DLLs share one profile.
. "$HERE/wine.sh"

# plugins FLAG ...: one.dll and two.dll, which want the same address.
plugins() {
	for library in one two; do
		plugin $library -Wl,--image-base=0x500000000 "$@"
	done
}

# shared CALLS-OF-ONE
shared() {
	called one_leaf "$1" one.dll
	called two_leaf 20 two.dll
	profiles mon.out
}

has_both_times() {
	took one 0.2 0.4 one.dll
	took two 0.05 0.16 two.dll
}

test_linked_far_apart() {
	plugin one -p -Wl,--image-base=0x10000000,--disable-dynamicbase
	plugin two -p -Wl,--image-base=0x7f0000000000,--disable-dynamicbase
	cat >main.c <<-'EOF'
	void one(long, long), two(long, long);
	int main(void) { one(100, 300); two(20, 100); return 0; }
	EOF
	moncc -p -o prog.exe main.c one.dll two.dll -lmon
	play
	shared 100
	has_both_times
	called main 1
	between "$(wc -c <mon.out)" 1 40000 'bytes in mon.out'
	report --graph prog.exe
	sampled "$(arc seconds main 'one[^"]*')" 0.2 0.4 'from main to one'
}

test_relocated() {
	for id in sha1 none; do
		plugins -p -Wl,--build-id=$id
		build libraries.c -p -lmon
		play together
		shared 100
		has_both_times
	done
}

test_unloaded_and_replaced() {
	for mode in -p --timed; do
		plugins $mode
		build libraries.c $mode -lmon
		play in_turn
		shared 200
		called use 3
		[ $mode = --timed ] || has_both_times
	done
}

test_swapped_by_two_threads() {
	for mode in -p --timed; do
		plugins $mode
		build libraries.c $mode -lmon
		play in_threads
		called one_leaf 200 one.dll
		called two_leaf 300 two.dll
	done
}

test_plain_host() {
	plugins -p
	plain_cc -o prog.exe "$HERE/libraries.c" -static -pthread
	play in_turn
	shared 200
	has_both_times
}

test_exit_handlers_are_sampled() {
	plugins -p
	for compiler in plain_cc 'moncc -p -lmon'; do
		$compiler -o prog.exe "$HERE/libraries.c" -static -pthread
		play at_exit
		shared 100
		has_both_times
	done
}

# early.dll starts before mon.dll, so its handler stands for the moment between
# the program's last handler and ExitProcess.
test_sampler_is_at_rest_when_it_is_killed() {
	cat >last.c <<-'EOF'
	#include <stdio.h>
	#include <stdlib.h>
	void early(long, long);
	static int last(void) { early(0, 300); return fclose(fopen("ran", "w")); }
	__attribute__((constructor)) static void first(void) { _onexit(last); }
	EOF
	cat >main.c <<-'EOF'
	void early(long, long), one(long, long);
	int main(void) { one(1, 0); early(0, 100); return 0; }
	EOF
	plugin early last.c
	plugin one -p
	plain_cc -o prog.exe main.c early.dll one.dll
	play
	[ -e ran ] || fail "the last handler did not run"
	took early 0.05 0.16 early.dll
}

test_plain_libraries_are_sampled() {
	plugins
	build libraries.c -p
	play together
	shared_calls=$(sum calls '"name":"(one|two)')
	equal "$shared_calls" 0 'calls in the DLLs'
	has_both_times
}

test_two_copies_of_the_runtime() {
	plugins -p
	build libraries.c -p
	run ./prog.exe together
	said '^libmon: some calls are not counted.*-lmon'
	report prog.exe
	called use 2
	has_both_times
	profiles mon.out
}

test_spaces_and_other_alphabets() {
	mkdir 'Ωμέγα and 漢字'
	cd 'Ωμέγα and 漢字' || exit
	plugins -p
	build libraries.c -p -lmon
	play together
	shared 100
	mkdir ../elsewhere
	mv prog.exe mon.out ../elsewhere
	cd ../elsewhere || exit
	report prog.exe
	shared 100
	exits 0 $RUN "$BUILD/bin/prof.exe" prog.exe
	contains out ' 100 .* one_leaf \[one\.dll\]'
	mv prog.exe 'прог.exe'
	exits 0 $RUN "$BUILD/bin/prof.exe" 'прог.exe'
	contains out ' 2 .* use'
}

test_found_on_another_drive_or_machine() {
	ran=$(mktemp -d "$WINEPREFIX/drive_c/ran.XXXXXX")
	trap 'rm -rf "$ran"' EXIT
	plugins -p
	build libraries.c -p -lmon
	mv one.dll two.dll "$ran"
	run_quietly WINEPATH="C:/${ran##*/};$WINEPATH" ./prog.exe together
	report prog.exe
	shared 100

	mkdir -p "root/${ran##*/}" flat
	mv "$ran/one.dll" "root/${ran##*/}"
	mv "$ran/two.dll" flat
	report prog.exe
	contains advice '^prof: C:/ran.*/one\.dll: the library is missing'
	report --search-path=root:flat prog.exe
	shared 100
	mv root/*/one.dll flat/two.dll .
	report prog.exe
	shared 100
}
