# shellcheck shell=sh disable=SC2034,SC2154 # the parts set "name", and use the rest
# Builds the programs that other parts measure, at -O2:
#
#	lua, sqlite, dash	as they are
#	library			Lua as a shared library
#	threads			four threads, each with a Lua of its own
#	virtual			rays.cc

: "${PROGRAMS:=lua sqlite dash library threads virtual}"
: "${COMPILERS:=gcc clang}" "${RELEASE:=48026b9}"
REAL=$WORK/real layout=0
mkdir -p "$REAL/lua.include" "$SOURCES"

# Debian's Lua takes its library path from a generated header.
echo '#define DEB_HOST_MULTIARCH ""' >"$REAL/lua.include/lua5.4-deb-multiarch.h"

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

# Each of these leaves objects here, made with the given command.

# Lua seeds its hash tables from the clock, which would vary the calls.
compile_lua() {
	for file in "$source"/src/*.c; do
		[ "${file##*/}" = luac.c ] ||
		    "$@" -DLUA_USE_POSIX '-Dluai_makeseed(L)=1' \
			'-Dl_randomizePivot()=1' -I"$REAL/lua.include" -c "$file"
	done
}

compile_library() {
	compile_lua "$@" -fPIC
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

compile_virtual() {
	"$@" -c "$HERE/rays.cc"
}

# objects_of PROGRAM KIND DRIVER FLAG ...: sets "objects" to their folder.  They
# last as long as the driver.
objects_of() {
	objects=$REAL/$1-$2.objects step=compile_$1
	shift 2
	if [ ! -d "$objects" ] ||
	    [ -n "$(find "$(command -v "$1")" -newer "$objects")" ]; then
		rm -rf "$objects" "$objects.new" && mkdir "$objects.new"
		(cd "$objects.new" && "$step" "$@" -O2) >"$objects.log" 2>&1
		mv "$objects.new" "$objects"
	fi
}

# Lists the objects after some padding, in an order that "layout" seeds.
lay_out() {
	printf '.text\n.zero %d\n' $((16 + 16 * (layout % 16))) |
	    as --noexecstack -o "$REAL/padding.o"
	echo "\"$REAL/padding.o\""
	find "$objects" -maxdepth 1 -name '*.o' "$@" | sort |
	    awk -v seed="$layout" 'BEGIN { srand(seed) } { print rand(), $0 }' |
	    sort -n | sed 's/[^ ]* \(.*\)/"\1"/'
}

# link_objects OUTPUT DRIVER FLAG ...: into the program "name".
link_objects() {
	output=$1
	shift
	case $name in
	library | threads) lay_out ! -name lua.o ;;
	*) lay_out ;;
	esac >"$output.list"
	case $name in
	library)
		"$@" -shared -o "$output.so" "@$output.list" -lm
		"$@" -o "$output" "$objects/lua.o" "$output.so"
		;;
	threads)
		"$@" -O2 -pthread \
		    -o "$output" "$HERE/states.c" "@$output.list" -lm
		;;
	virtual) "$@" -o "$output" "@$output.list" -lstdc++ -lm ;;
	*) "$@" -o "$output" "@$output.list" -lm ;;
	esac
}

# variant OUTPUT KIND DRIVER FLAG ...: compiles if need be, and links.
variant() {
	output=$1 kind=$2
	shift 2
	objects_of "$(echo "$name" | sed s/threads/lua/)" "$kind" "$@"
	link_objects "$output" "$@"
}

# prepare: sets "input" and "script" to the words that run the program "name".
prepare() {
	input="</dev/null" script=/dev/null
	case $name in
	virtual) return ;;
	lua | library | threads)
		package=lua5.4 script=$SHARED/workloads/bench.lua
		;;
	dash) package=dash script=$SHARED/workloads/bench.sh ;;
	sqlite)
		package=sqlite3 input="<$SHARED/workloads/bench.sql"
		script=:memory:
		;;
	esac
	if [ ! -d "$SHARED/workloads" ]; then
		skipped "$name: no workloads under \$SHARED"
		return 1
	fi
	source_of "$package"
}

# build_variants COMPILER: sets "stem", to which -plain, -libmon and -hook are
# added for the three builds.  The last is the second's objects without pads in
# use.  With gcc there is -gprof as well.
build_variants() {
	stem=$REAL/$name-$1 MONCC=$1
	variant "$stem-plain" "$1-plain" "$1"
	variant "$stem-libmon" "$1-libmon" moncc -p
	variant "$stem-hook" "$1-libmon" moncc -p --hook-only
	[ "$1" != gcc ] || variant "$stem-gprof" gcc-gprof gcc -pg
}

# Builds the moncc of the commit RELEASE, once.
have_release() {
	release_tree=$WORK/release-$RELEASE
	[ ! -x "$release_tree/obj/bin/moncc" ] || return 0
	mkdir -p "$release_tree"
	if ! git -C "$HERE/../.." archive -o "$release_tree/tree.tar" "$RELEASE"; then
		skipped "git has no commit $RELEASE here"
		return 1
	fi
	tar -xf "$release_tree/tree.tar" -C "$release_tree"
	make -s -C "$release_tree" >"$release_tree.log" 2>&1
}

# Links as moncc -p does, but leaves the PLT alone.
link_without_imports() {
	moncc -p -Wl,--defsym=_mon_import_pads_512=0 "$@"
}

# Builds -sampled, whose code has no counting, and -floor; see floor.awk.
build_floors() {
	mkdir -p "$name.floor"
	nm --defined-only "$REAL/$name-gcc-plain.objects"/*.o |
	    awk '$2 ~ /^[tT]$/ { print $3 }' >"$name.floor/functions"
	cp "$HERE/floor.awk" "$name.floor"
	cat >"$name.floor/as" <<-'END'
		#!/bin/sh
		awk -f "${0%/*}/floor.awk" "${0%/*}/functions" - | as "$@"
	END
	chmod +x "$name.floor/as"
	objects_of "$name" floor gcc -pipe -fno-ipa-ra -B"$PWD/$name.floor/"
	link_objects "$stem-floor" link_without_imports
	objects_of "$name" gcc-plain gcc
	link_objects "$stem-sampled" link_without_imports
}

# run_once WORD ...: runs a command on the workload, and shows its output.
run_once() {
	"$@" "$script" <"${input#<}"
}
