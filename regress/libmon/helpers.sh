# shellcheck shell=sh disable=SC2086 # CC and RUN may hold several words
# What the runtime's tests share.  SYSTEM=posix says that the build under test
# has the plain back end.

# The host's driver, if there is one, saves starting an emulator.
moncc() {
	if [ -n "$RUN" ] && [ -n "${HOST_BUILD-}" ]; then
		MONCC=$CC "$HOST_BUILD/bin/moncc" -L"$BUILD/lib" "$@"
	else
		MONCC=$CC $RUN "$BUILD/bin/moncc" "$@"
	fi
}

# The compiler as it is without the driver.
plain_cc() {
	$CC -I"$BUILD/include" "$@"
}

# compile COMPILER FILE ARGUMENT ...: makes FILE; only once in a run, unless an
# argument may name something that the case has written.
compile() {
	compiler=$1 made=$2
	shift 2
	for argument; do
		case $argument in
		"$HERE"/* | "$BUILD"/* | -I"$TOP"/* | -p | -pg | -w | -c | -g | -O? | \
		    -[DU]* | -f[!p]* | -m* | -std=* | -static* | -shared | \
		    -pie | -no-pie | -pthread | -rdynamic | -ldl | -lrt | -Wl,-z,now | \
		    -Wl,--build-id* | -Wl,--no-as-needed | \
		    --timed | --hook-only | --every-call) ;;
		*)
			$compiler -o "$made" "$@"
			return
			;;
		esac
	done
	once "$made" $compiler -o "$made" "$@"
}

# build SOURCE [FLAG ...]: makes prog.
build() {
	source=$1
	shift
	compile moncc prog "$HERE/$source" -pthread "$@"
}

# build_plain SOURCE [FLAG ...]: makes plain, which has no libmon.
build_plain() {
	source=$1
	shift
	compile plain_cc plain "$HERE/$source" -pthread "$@"
}

# plugin NAME [FLAG ...]: makes NAME.so, which defines NAME(calls, ms).
plugin() {
	name=$1
	shift
	compile moncc "$name.so" -shared -fPIC -DNAME="$name" "$HERE/plugin.c" "$@"
}

# run [VARIABLE=VALUE ...] PROGRAM [ARGUMENT ...]: expects status 0 and leaves
# the output in the files out and err.
run() {
	(
		while case $1 in *=*) ;; *) false ;; esac; do
			export "${1?}"
			shift
		done
		exec $RUN "$@"
	) >out 2>err || {
		status=$?
		[ $status -ne 77 ] || skip "$(cat out)"
		fail "$*: status $status:" "$(cat err)"
	}
}

# The same, when the runtime has nothing to say.
run_quietly() {
	run "$@"
	[ ! -s err ] || fail "$*: wrote to stderr:" "$(cat err)"
}

# said EXTENDED-REGEX: the last run wrote one such line to stderr.
said() {
	equal "$(grep -c '' err)" 1 "lines on stderr ($(cat err))"
	contains err "$1"
}

# profiles [NAME ...]: the files named like a profile are exactly these.
profiles() {
	equal "$(find . -name '*mon.out*' | sed 's|^\./||' | sort | xargs)" \
	    "$*" files
}

# report [ARGUMENT ...]: runs prof, on prog by default.  Leaves its JSON in
# rows, with an object to a line, and its stderr in advice.
report() {
	[ $# -gt 0 ] || set -- prog
	prof --format=json "$@" >json 2>advice ||
	    fail "prof $*:" "$(cat advice)"
	tr -d '\n\t' <json | sed 's/": */":/g' | tr '{' '\n' >rows
	lacks rows '":-?(nan|inf)|seconds":-'
}

# field KEY: a value from the head of the report.
field() {
	sed -n "2s/.*\"$1\":\\([^,}]*\\).*/\\1/p" rows
}

# sum KEY EXTENDED-REGEX [EXTENDED-REGEX]: over the rows that match both.
sum() {
	awk -v key="\"$1\":" -v first="$2" -v second="${3:-.}" '
	    $0 ~ first && $0 ~ second && (at = index($0, key)) {
		total += substr($0, at + length(key))
	    }
	    END { printf(total == int(total) ? "%.0f\n" : "%.6f\n", total) }' rows
}

# called FUNCTION COUNT [IMAGE]
called() {
	equal "$(sum calls "\"name\":\"$1\"" "\"image\":\"[^\"]*$3")" "$2" \
	    "calls of $1"
}

# self FUNCTION [IMAGE]: its own seconds.
self() {
	sum self_seconds "\"name\":\"$1\"" "\"image\":\"[^\"]*$2"
}

# took FUNCTION LOW HIGH [IMAGE]: see "sampled" in lib.sh.
took() {
	sampled "$(self "$1" "$4")" "$2" "$3" "seconds in $1${4:+ of $4}"
}

# slept FUNCTION SECONDS: in a timed run.  No sleep is shorter than was asked.
slept() {
	between "$(self "$1")" "$2" 1e9 "seconds in $1"
}

# arc KEY CALLER CALLEE: from a report with --graph.
arc() {
	sum "$1" "\"caller\":\"$2\"" "\"callee\":\"$3\""
}

calc() {
	awk "BEGIN { printf \"%.6f\\n\", $1 }"
}

# adds_up SECONDS [UNSAMPLED]: the samples, with so many seconds that are
# expected to have none, come to this.  The end of a thread, after its last
# sample, is always missing, and on a busy machine so are the periods that end
# in a context switch.  An emulator adds the time to translate the runtime.
adds_up() {
	most_share=1.05
	[ -z "$RUN" ] || most_share=1.2
	measured "$(calc "($(sum self_seconds '"name":') + \
	    $(field outside_seconds) + ${2:-0}) / $1")" \
	    0.8 $most_share "share of $1 s that is accounted for"
}

# The host's nm would show ARM's Thumb functions at odd addresses.
target_nm() {
	"$($CC -print-prog-name=nm)" --plugin=/dev/null "$@"
}

# address SYMBOL: in prog, in decimal.
address() {
	echo $((0x$(target_nm prog | sed -n "s/ [tT] $1\$//p")))
}

# historical PROFILE: leaves what an old prof would see in the file classic.
historical() {
	[ -f oldprof ] || compile plain_cc oldprof "$HERE/oldprof.c"
	target_nm -n prog | grep ' [tTW] [^.$]' | $RUN ./oldprof "$1" >classic
}

# classic NAME [COLUMN]: a figure from that file.
classic() {
	awk -v name="$1" -v n="${2:-2}" '$1 == name { print $n }' classic
}

# defines MACRO: whether the compiler and its libc do.
defines() {
	once .macros $CC -dM -E -include limits.h -x c -o .macros /dev/null
	grep -q "define $1 " .macros
}

need_native() {
	[ -z "$RUN" ] || skip "under an emulator, $1"
}

need_linux_back_end() {
	[ "$SYSTEM" != posix ] || skip "the plain back end $1"
}

need_perf_events() {
	need_linux_back_end 'has no perf events'
	compile plain_cc sampling "$HERE/sampling.c"
	run ./sampling perf_events
}

need_root() {
	[ "$(id -u)" -eq 0 ] || skip "only root can $1"
}

# need_toolchain FLAG ...: it can make a working program so, libmon apart.
need_toolchain() {
	echo 'int main(void) { return 0; }' >probe.c
	{ $CC "$@" -o probe probe.c && $RUN ./probe; } 2>/dev/null ||
	    skip "$CC cannot build with $*"
}

# Sets CC to the C++ compiler that goes with it.
use_cxx() {
	CC=$(echo "$CC" | sed 's/clang/clang++/; s/gcc/g++/; s/^cc/c++/')
	echo '#include <exception>' | $CC -x c++ -E - >/dev/null 2>&1 ||
	    skip "there is no $CC"
}

# confined [VARIABLE=VALUE] WHAT PROGRAM [ARGUMENT ...]: see confine.c.
confined() {
	compile plain_cc confine "$HERE/confine.c"
	setting=
	case $1 in *=*) setting=$1 && shift ;; esac
	what=$1
	shift
	run $setting ./confine "$what" $RUN "$@"
}

# Prints the setting that preloads libmon into the program, not the emulator.
preload() {
	echo "${RUN:+QEMU_SET_ENV=}LD_PRELOAD=$BUILD/lib/libmon.so"
}

use_clang() {
	need clang
	case $CC in
	cc | gcc) CC=clang ;;
	*) skip "clang stands in only for the system's gcc, not for $CC" ;;
	esac
}
