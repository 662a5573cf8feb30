# shellcheck shell=sh disable=SC2034 # the parts use what is set here
# What the runner and the parts share.

SOURCES=$CACHE/sources

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

# need PROGRAM ...
need() {
	for tool; do
		command -v "$tool" >/dev/null || fail "$tool is not installed"
	done
}

# find_compiler NAME: sets real_cc and real_cxx.
find_compiler() {
	case $1 in
	oldest-* | newest-*)
		[ -d "${TOOLCHAINS-}/${1%%-*}/bin" ] || fail "no ${1%%-*}" \
		    "compilers; first run eval \"\$(.ci/toolchains DIR)\""
		folder=$TOOLCHAINS/${1%%-*}/bin/ driver=${1#*-}
		;;
	*) folder='' driver=$1 ;;
	esac
	real_cc=$folder$driver
	case $driver in
	*clang*) real_cxx=$folder${driver%clang*}clang++${driver##*clang} ;;
	*gcc*) real_cxx=$folder${driver%gcc*}g++${driver##*gcc} ;;
	*) fail "$1 is neither a gcc nor a clang" ;;
	esac
}

# fetch NAME COMMAND ...: unless it is there already, makes $SOURCES/NAME from
# the folder "tree" that the command leaves.
fetch() {
	fetched=$SOURCES/$1
	shift
	[ ! -d "$fetched" ] || return 0
	echo "fetching ${fetched##*/}"
	mkdir -p "$fetched.$$" || exit 1
	(cd "$fetched.$$" && "$@" && mv tree "$fetched") >"$fetched.$$/log" 2>&1 ||
	    fail "$(tail "$fetched.$$/log")"
	rm -rf "$fetched.$$"
}

# limited SECONDS COMMAND ...: the limit is on each process's CPU time, so that
# a busy machine changes no result.
limited() (
	# shellcheck disable=SC3045 # every sh of today has these
	ulimit -t "$1" && ulimit -c 0 || exit
	shift
	exec "$@"
)

# calls NAME PROF-ARGUMENT ...: from the flat report; 0 if it has none, or if
# the function's library was not profiled.  A timed run has one more column.
calls() {
	function_name=$1
	shift
	"$BUILD/bin/prof" --names=short --inline --only="$function_name" "$@" |
	    awk -v name="$function_name" '/omits.*libraries/ { exit }
		$6 == name || $7 == name { calls += $4 } END { print calls + 0 }'
}

# called_once NAME: in the run of ./program.
called_once() {
	count=$(calls "$1" program)
	[ "$count" -eq 1 ] || fail "prof shows $count calls of $1"
}
