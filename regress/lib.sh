# shellcheck shell=sh
# What every test case may use.  A case runs under "sh -e" in an empty
# directory, with:
#
#	TOP	the source tree		HERE	the folder of the case's file
#	BUILD	the build under test	CC	the compiler for its target
#	SHARED	reference data, if any	RUN	the target's emulator, if any
#	PROF	the prof to use, if not that of the build
#
# A case compares exact things, and waits for events, never for a time.  What it
# says of real times, with "measured", is compared only by make bench.

: "${RUN:=}" "${PROF:=$BUILD/bin/prof}"
LC_ALL=C
export LC_ALL

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

skip() {
	printf '%s\n' "$*"
	exit 77
}

# lack_tool REASON: .ci/run has installed them all, and sets TOOLS_REQUIRED.
lack_tool() {
	[ -z "${TOOLS_REQUIRED-}" ] || fail "$@"
	skip "$@"
}

# need PROGRAM ...
need() {
	for tool; do
		command -v "$tool" >/dev/null || lack_tool "$tool is not installed"
	done
}

need_shared() {
	[ -e "$SHARED/$1" ] || skip "no $1 under \$SHARED"
}

# once FILE COMMAND ...: the command makes FILE, and depends on nothing that the
# case has written.  Other cases of the run wait for it, and get a copy instead.
once() {
	once_file=$1
	shift
	once_kept=$BUILT_ONCE/$(echo "$CC ${MONCC-} $once_file $*" | cksum)
	if [ ! -e "$once_kept" ] && mkdir "$once_kept" 2>/dev/null; then
		once_status=0
		("$@") && cp "$once_file" "$once_kept/file" || once_status=$?
		: >"$once_kept/done"
		return $once_status
	fi
	await test -e "$once_kept/done"
	if [ -f "$once_kept/file" ]; then
		[ ! -e "$once_file" ] || rm -f "$once_file"
		cp "$once_kept/file" "$once_file"
	else
		"$@"
	fi
}

prof() {
	# shellcheck disable=SC2086 # PROF may begin with an emulator
	$PROF "$@"
}

# Without a plugin named, GNU nm loads all that are installed, LLVM included.
nm() {
	command nm --plugin=/dev/null "$@"
}

# equal ACTUAL EXPECTED [WHAT]
equal() {
	[ "$1" = "$2" ] || fail "${3:-value}: got '$1', expected '$2'"
}

# between NUMBER LOW HIGH [WHAT]
between() {
	awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN {
		exit !(n ~ /^-?[0-9.]+(e[-+]?[0-9]+)?$/ &&
		    n + 0 >= low + 0 && n + 0 <= high + 0) }' ||
	    fail "${4:-value}: got '$1', expected $2 to $3"
}

# measured NUMBER LOW HIGH [WHAT]: a real time, or a figure that follows from
# one.  If MEASURING names a file, the verdict is added to that.  The case goes
# on either way, since the machine may be to blame.
measured() {
	[ -n "${MEASURING-}" ] || return 0
	verdict=met
	(between "$@") 2>/dev/null || verdict=MISSED
	echo "  $CASE: ${4:-value}: $1, expected $2 to $3 $verdict" >>"$MEASURING"
}

# sampled NUMBER LOW HIGH [WHAT]: a measurement of something that spend.h has
# kept busy, or has never run.  Whether it is 0 is then exact.
sampled() {
	[ "$2" = 0 ] || between "$1" 1e-9 1e99 "${4:-value}"
	[ "$3" != 0 ] || between "$1" 0 0 "${4:-value}"
	measured "$@"
}

# await COMMAND ...: until it succeeds, or the runner gives up on the case.
await() {
	until "$@"; do
		sleep 0.02
	done
}

# contains FILE EXTENDED-REGEX
contains() {
	grep -Eq -e "$2" "$1" || fail "$1 lacks /$2/:" "$(head -n 20 "$1")"
}

lacks() {
	[ -f "$1" ] || fail "$1 does not exist"
	! grep -Eq -e "$2" "$1" || fail "$1 has /$2/:" "$(grep -E -e "$2" "$1")"
}

# exits STATUS COMMAND ...: leaves its output in the files out and err.
exits() {
	expected_status=$1
	shift
	actual_status=0
	"$@" >out 2>err || actual_status=$?
	[ "$actual_status" -eq "$expected_status" ] ||
	    fail "$*: status $actual_status, expected $expected_status:" \
	    "$(head -n 20 err)"
}

# refuses EXTENDED-REGEX COMMAND ...: status 1, no report and one such line.
refuses() {
	expected_line=$1
	shift
	exits 1 "$@"
	[ ! -s out ] || fail "$*: printed a report"
	equal "$(grep -c '' err)" 1 "lines on stderr ($(cat err))"
	contains err "$expected_line"
}
