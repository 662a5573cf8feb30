# shellcheck shell=sh
# gcc.c-torture/execute and its ieee/, from the sources of gcc 12.

TORTURE=$SOURCES/torture

unpack_torture() {
	apt-get download gcc-12-source &&
	    dpkg-deb --fsys-tarfile ./*.deb |
	    tar -xO --wildcards '*/gcc-12*.tar.xz' |
	    tar -xJ --wildcards '*/gcc.c-torture/execute' &&
	    mv gcc-*/gcc/testsuite/gcc.c-torture/execute tree
}

torture_fetch() {
	fetch torture unpack_torture
}

torture_cases() {
	(cd "$TORTURE" && printf '%s\n' *.c ieee/*.c) | sed 's/\.c$//'
}

# Prints the options that a test asks for on every target, or on any x86-64.
own_options() {
	sed -En '/dg-(additional-)?options/ {
		/target/ { /x86_64|target fpic/!d; /ia32/d; }
		s/[^"]*"([^"]*)".*/\1/p
	}' "$1"
}

# The tests were written for gcc 12, whose dialect gcc 7 knows as gnu11.  New
# compilers accept the oldest tests only as gnu89.  The plain build chooses, and
# the first line of its record tells the profiled one.
# shellcheck disable=SC2086,SC2154 # options are words; compare sets "plain"
torture_observe() {
	file=$TORTURE/$1.c
	options="$FLAGS $(own_options "$file")" dialect=-std=gnu11
	if [ -f "$plain" ]; then
		read -r dialect <"$plain"
	elif ! $CC $dialect $options -fsyntax-only "$file" 2>/dev/null; then
		dialect=-std=gnu89
	fi
	echo "$dialect" >record
	build_and_run "$dialect" $options "$file"
}

torture_was_profiled() {
	case $1 in
	eeprof-1) called_once foo2 ;; # its main is no_instrument_function
	*) called_once main ;;
	esac
}
