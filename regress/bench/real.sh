# shellcheck shell=sh disable=SC2034 # the parts use these variables
# Builds Lua, SQLite and dash at -O2: plain, for gprof and for libmon.

REAL=$WORK/real
mkdir -p "$REAL" "$SOURCES"

# source_of PACKAGE: sets "source" to its folder, fetching it if need be.
source_of() {
	for attempt in first second; do
		for source in "$SOURCES/$1"-*/; do
			[ ! -d "$source" ] || return 0
		done
		(cd "$SOURCES" && apt-get source "$1") >/dev/null 2>&1 || break
	done
	skipped "no $1 in $SOURCES, and apt-get source $1 failed"
	false
}

# Each of these leaves C files, or objects for the given compiler, here.

compile_lua() {
	for file in "$source"/src/*.c; do
		[ "${file##*/}" = luac.c ] ||
		    "$@" -DLUA_USE_POSIX -I"$REAL/lua.include" -c "$file"
	done
}

compile_sqlite() {
	if [ ! -f "$REAL/amalgamation/shell.c" ]; then
		mkdir -p "$REAL/amalgamation"
		(cd "$REAL/amalgamation" && "$source/configure" &&
		    make sqlite3.c shell.c)
	fi
	"$@" -c "$REAL/amalgamation/sqlite3.c" "$REAL/amalgamation/shell.c"
}

compile_dash() {
	cp -Rp "$source/." tree
	(cd tree && { [ -f configure ] || autoreconf -i; } &&
	    ./configure CC="$*" CFLAGS= && make)
	cp tree/src/*.o tree/src/bltin/*.o .
}

# variant PROGRAM KIND DRIVER FLAG ...: objects last as long as the driver.
variant() {
	program=$1 kind=$2
	shift 2
	objects=$REAL/$program-$kind.objects
	if [ ! -d "$objects" ] ||
	    [ -n "$(find "$(command -v "$1")" -newer "$objects")" ]; then
		rm -rf "$objects" "$objects.new" && mkdir "$objects.new"
		(cd "$objects.new" && "compile_$program" "$@" -O2 -g) \
		    >"$REAL/$program-$kind.log" 2>&1
		mv "$objects.new" "$objects"
	fi
	"$@" -o "$REAL/$program-$kind" "$objects"/*.o -lm
}

# prepare PROGRAM: sets "input" and "script" to the words that run it.
prepare() {
	input="</dev/null" script=/dev/null
	case $1 in
	lua) package=lua5.4 script=$SHARED/workloads/bench.lua ;;
	dash) package=dash script=$SHARED/workloads/bench.sh ;;
	sqlite)
		package=sqlite3 input="<$SHARED/workloads/bench.sql"
		script=:memory:
		;;
	esac
	if [ ! -d "$SHARED/workloads" ]; then
		skipped "$1: no workloads under \$SHARED"
		return 1
	fi
	source_of "$package"
}

build_variants() {
	# Debian's Lua takes its library path from a generated header.
	mkdir -p "$REAL/lua.include"
	echo '#define DEB_HOST_MULTIARCH ""' \
	    >"$REAL/lua.include/lua5.4-deb-multiarch.h"
	variant "$1" plain gcc
	variant "$1" gprof gcc -pg
	variant "$1" libmon moncc -p
}
