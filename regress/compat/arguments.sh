# shellcheck shell=sh
# How moncc reads a command line, and which compiler it runs.
# shellcheck source=regress/compat/common.sh
. "$HERE/common.sh"

hooked() {
	nm "$1" >symbols
	contains symbols 'U (mcount|_mcount|__fentry__)$'
}

test_questions_pass_through() {
	write_spy
	for question in -v --version -dumpmachine -print-libgcc-file-name; do
		with ./spy -p "$question" >got 2>&1
		equal "$(cat seen)" "$question" arguments
		$CC "$question" >expected 2>&1
		cmp got expected
	done
	exits 1 moncc -p
	contains err 'no input files'
}

test_stages_before_the_link() {
	write_program
	for stage in -c -S -E -M -MM -fsyntax-only; do
		exits 0 moncc -Werror -p $stage leaf.c
		equal "$(cat err)" '' "stderr of $stage"
	done
	hooked leaf.o
	contains leaf.s 'mcount|fentry'
	echo 'int leaf(int);' >leaf.h
	moncc -p leaf.h
	[ ! -e a.out ] || fail "something was linked"
}

test_language_option() {
	write_program
	mv leaf.c leaf.txt
	moncc -p -x c leaf.txt - <main.c
	counts_leaf a.out
}

test_values_are_not_options() {
	write_program
	moncc -c -o -p leaf.c
	nm ./-p >symbols
	lacks symbols 'mcount|fentry'
	moncc -p -o -c main.c leaf.c
	mv ./-c program
	counts_leaf program
	exits 1 moncc -p main.c leaf.c -o
	contains err "'-o'"
}

test_odd_names_stay_text() {
	write_program
	# shellcheck disable=SC2016
	name='a b,$(touch x);"c'
	mv leaf.c "$name.c"
	moncc -p -o "$name" main.c "$name.c"
	counts_leaf "$name"
	[ ! -e x ] || fail "a shell saw the name"
}

test_response_files() {
	write_program
	mv leaf.c 'the leaf.c'
	printf '%s\r\n' "'the leaf.c'" '' '-o two\ "words"' >inner
	echo '--timed @inner' >outer
	moncc @outer main.c
	counts_leaf 'two words'
	write_spy
	moncc -p -c 'the leaf.c'
	sed 's/leaf\.c/leaf.o/' inner >objects
	with ./spy -p @objects main.c
	contains seen '^@objects$'
	counts_leaf 'two words'
}

test_response_file_loop() {
	echo @loop >loop
	refuses '^moncc: loop: too many response files' moncc @loop
}

test_status_and_messages() {
	echo 'int main(void) { return missing; }' >bad.c
	for flags in '' -p -c; do
		exits 1 moncc $flags bad.c
		equal "$(grep -c 'error.*missing' err)" 1 "errors with '$flags'"
	done
}

test_missing_compiler() {
	refuses '^moncc: absent-cc: no such compiler' with absent-cc -v
	refuses 'no such compiler' with "$BUILD/bin/moncc" -v
	refuses '^moncc: cc: no such compiler' \
	    env -u MONCC PATH="$BUILD/libexec/mon" cc -v
}

test_compiler_with_options_or_spaces() {
	echo 'int main(void) { return STATUS; }' >status.c
	with " $CC  -DSTATUS=5" -p status.c
	exits 5 ./a.out
	write_spy
	mv spy 'my cc'
	with "$PWD/my cc" -DSTATUS=6 -p status.c
	exits 6 ./a.out
}

test_named_shims() {
	write_program
	for name in gcc c89 c99; do
		need $name
		shimmed env MONCC=absent-cc $name -p main.c leaf.c
		counts_leaf a.out
	done
}

test_cxx_slow() {
	need g++ clang++
	write_program
	cat >main.cc <<-'EOF'
	#include <string>
	extern "C" int leaf(int);
	int main() {
		for (int i = 0; i < 1000; i++)
			try { throw std::to_string(leaf(i)); } catch (...) { }
	}
	EOF
	moncc -p -c leaf.c
	for compiler in '' gcc g++ clang; do
		MONCC=$compiler "$BUILD/bin/monc++" -Werror -O2 -p main.cc leaf.o
		counts_leaf a.out
	done
	shimmed c++ -p main.cc leaf.o
	counts_leaf a.out
}

test_fortran() {
	need gfortran
	cat >old.f <<-'EOF'
	      DO 10 I = 1, 25
	   10 CALL STEP(I)
	      END
	      SUBROUTINE STEP(I)
	      END
	EOF
	exits 0 shimmed gfortran -std=legacy -Werror -O -p old.f
	equal "$(cat err)" '' stderr
	./a.out
	equal "$(calls step_ a.out)" 25 "calls of STEP"
}

test_links_and_copies_on_path() {
	write_program
	mkdir links copy
	ln -s "$BUILD/bin/moncc" links/cc
	cp -RP "$BUILD/bin" "$BUILD/lib" "$BUILD/libexec" copy
	shimmed env PATH="$PWD/links:$PWD/copy/libexec/mon:$BUILD/libexec/mon:$PATH" \
	    cc -p main.c leaf.c
	counts_leaf a.out
}

test_ccache() {
	need ccache
	write_program
	export CCACHE_DIR="$PWD/cache"
	mkdir cached
	ln -s "$(command -v ccache)" cached/cc
	shims=$BUILD/libexec/mon
	for dirs in "$shims:$PWD/cached" "$PWD/cached:$shims"; do
		for compiler in '' 'ccache cc'; do
			env MONCC="$compiler" PATH="$dirs:$PATH" cc -p -c leaf.c
			hooked leaf.o
			rm leaf.o
		done
	done
	ccache --print-stats >stats
	contains stats '^direct_cache_hit.[1-9]'
}

test_werror_with_clang() {
	need clang
	write_program
	: >empty.s
	for flags in -p --timed ''; do
		with clang -Werror $flags -c main.c leaf.c
		with clang -Werror $flags -c empty.s
		exits 0 with clang -Werror $flags main.o leaf.o
		equal "$(cat err)" '' "stderr of a link with '$flags'"
	done
}

test_own_header_wins() {
	mkdir mine
	echo '#define MINE 3' >mine/prof.h
	printf '#include <prof.h>\nint main(void) { return MINE; }\n' >own.c
	for option in -I -isystem; do
		moncc -p $option mine own.c
		exits 3 ./a.out
	done
}
