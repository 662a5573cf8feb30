# shellcheck shell=sh source=regress/prof/made.sh
# prof --run, on the ways to behave that command.c has.
. "$HERE/made.sh"

# prof sleeps between its looks at the processes, so this counts its sleeps.
# shellcheck disable=SC2016 # the command's shell expands it
LET_IT_BE_SEEN='until [ -s pid ]; do sleep 0.02; done
    sleeps() { sed -n "s/^voluntary_ctxt_switches://p" /proc/$PPID/status; }
    enough=$(($(sleeps) + 5))
    until [ $(sleeps) -ge $enough ]; do sleep 0.02; done; : >stop; wait'

# install_prof DIRECTORY: prof finds the runtime from its own place.
install_prof() {
	mkdir -p "$1/bin" "$1/lib"
	cp "$PROF" "$1/bin/prof"
	cp "$BUILD/lib/libmon.so.1" "$1/lib"
}

prepare() {
	case $PROF in
	"$BUILD/bin/prof") ;;
	*/sanitized/bin/prof) install_prof own && PROF=$PWD/own/bin/prof ;;
	*) skip "--run needs a prof and a runtime for this machine" ;;
	esac
	mkdir tmp
	TMPDIR=$PWD/tmp
	export TMPDIR
}

# build NAME COMPILER FLAG ...
build() {
	build_name=$1
	shift
	[ -d tmp ] || prepare
	# shellcheck disable=SC2068 # the compiler may have arguments
	once "$build_name" $@ -O1 -o "$build_name" "$HERE/command.c"
}

plain() {
	build plain "$CC" -rdynamic
}

counted() {
	build counted "$BUILD/bin/moncc" -p
}

# steps STATUS COMMAND ...: the calls of step(), in any program.
steps() {
	steps_status=$1
	shift
	exits "$steps_status" prof --format=json --run "$@"
	table functions name calls | awk '$1 == "step" { n += $2 } END { print n }'
}

left_nothing() {
	equal "$(find . -name '*mon.out*' -o -path './tmp/*')" "" "stray files"
}

test_an_unmodified_program() {
	plain
	exits 0 prof --run ./plain
	contains out ' burn$'
	lacks err 'save|give -p|not built|when linking'
	strip plain
	exits 0 prof --graph --run -- ./plain
	contains out ' main \[[0-9]+\]$'
	lacks err stripped # it exports the function that took the time
	left_nothing
}

test_counts_however_it_was_linked() {
	counted
	equal "$(steps 0 ./counted)" 1000 "with libmon.a"
	equal "$(total complete)" true
	sampled "$(total total_seconds)" 0.04 0.079 "seconds, sampled once"
	build static "$BUILD/bin/moncc" -p -static
	equal "$(steps 0 ./static)" 1000 static
	lacks err 'not in the report'
	build timed "$BUILD/bin/moncc" --timed
	equal "$(steps 0 ./timed)" 1000 timed
	left_nothing
}

test_counts_of_a_program_for_gprof() {
	build gprof "$CC" -pg 2>/dev/null || skip "this libc has no -pg"
	equal "$(steps 0 ./gprof)" 1000
	left_nothing
}

test_a_pipeline_may_kill_what_counts_nothing() {
	prepare
	exits 0 prof --format=json --run sh -c 'yes | head -n 1 >one'
	equal "$(total complete)" false
	lacks err killed
}

test_a_tree_of_programs_is_one_report() {
	plain
	counted
	equal "$(steps 0 sh -c './counted | ./plain; (./counted) & wait')" 2000
	table functions name image >got
	contains got '^burn counted$'
	contains got '^burn plain$'
	equal "$(total complete)" true
	lacks err 'killed|not in the report'
	left_nothing
}

test_a_chain_of_execs() {
	counted
	equal "$(steps 0 ./counted exec ./counted exec ./counted)" 3000
	equal "$(total complete)" true
}

test_workers_that_change_user_and_directory() {
	counted
	TMPDIR=/tmp
	equal "$(steps 0 ./counted serve)" 3000
	equal "$(total complete)" true
}

test_timed_and_sampled_processes_are_not_mixed() {
	plain
	build timed "$BUILD/bin/moncc" --timed
	equal "$(steps 0 ./plain exec ./timed)" 1000
	contains err '1 of the processes, with .* is left out: timed'
	sampled "$(sed -n 's/.*, with \([0-9.]*\) s .*/\1/p' err)" 0.03 0.099
}

test_the_command_keeps_its_streams_arguments_and_status() {
	prepare
	# shellcheck disable=SC2016 # the inner shell expands these
	echo in | exits 7 prof --output=report --run sh -c \
	    'cat; echo "$1|$2"; echo own >&2; exit 7' sh --dialect=none 'a  b'
	printf 'in\n--dialect=none|a  b\n' | same out
	equal "$(head -n 1 err)" own
	contains report '%Time'
	[ -d /proc/self/fd ] || return 0
	exits 0 ls /proc/self/fd
	mv out expected
	exits 0 prof --output=report --run ls /proc/self/fd
	same out <expected
}

test_the_command_keeps_its_signals() {
	plain
	./plain upset ./plain signals >expected
	exits 0 ./plain upset "$PROF" --output=report --run ./plain signals
	same out <expected
}

test_a_preloaded_library_stays() {
	plain
	echo 'int puts(const char *); __attribute__((constructor))
	    static void hello(void) { puts("hello"); }' >hello.c
	$CC -shared -fPIC -o hello.so hello.c
	case $PROF in */own/*) skip "a sanitized prof takes no preload" ;; esac
	LD_PRELOAD=$PWD/hello.so exits 0 prof --run ./plain
	equal "$(grep -c '^hello$' out)" 2 "greetings, of prof and the command"
	contains out ' burn$'
}

test_a_death_still_gives_a_report() {
	counted
	equal "$(steps 137 ./counted die)" 1000
	contains err 'counted was ended by signal 9'
	equal "$(total complete)" false
	equal "$(steps 0 sh -c './counted die; true')" 1000
	contains err 'counted \(pid [0-9]+\) was killed'
	left_nothing
}

# interrupt SIGNAL - | "": to the whole group, as Ctrl-C is, or to prof alone.
interrupt() {
	rm -f pid
	./plain group "$PROF" --run ./counted linger >out 2>err &
	await test -s pid
	kill -s "$1" -- "$2$!"
	interrupt_status=0
	wait $! || interrupt_status=$?
	contains out ' 1000 .* step$'
	left_nothing
}

test_an_interrupted_run_still_gives_a_report() {
	plain
	counted
	interrupt INT -
	equal $interrupt_status 130
	interrupt TERM ""
	equal $interrupt_status 143
}

test_a_process_that_outlives_the_command() {
	counted
	equal "$(steps 0 sh -c '(./counted linger; echo $? >ended) 2>late &
	    until [ -s pid ]; do sleep 0.05; done')" 1000
	contains err 'is still running'
	: >stop
	await test -s ended
	equal "$(cat ended late)" 0 "its status and messages"
	left_nothing
}

test_a_static_program_is_named() {
	build static "$CC" -static 2>/dev/null || skip "there is no static libc"
	refuses 'static: no report: it is statically linked.*moncc -p' \
	    prof --run ./static
	exits 137 prof --run ./static die
	left_nothing
	[ -e "/proc/$$/task/$$/children" ] || return 0
	exits 0 prof --run sh -c "./static linger & $LET_IT_BE_SEEN"
	contains err '/static is not in the report: it is statically linked'
}

test_a_set_user_id_program_is_named() {
	plain
	chown 65534 plain 2>/dev/null || skip "only root can give a file away"
	chmod u+s plain
	if prof --run ./plain >out 2>err; then
		skip "this file system ignores the set-user-ID bit"
	fi
	contains err 'plain: no report: it is set-user-ID.*a copy without'
}

test_a_cleared_environment_is_noticed() {
	[ -e "/proc/$$/task/$$/children" ] || skip "/proc lists no children"
	plain
	exits 0 prof --run sh -c "env -i ./plain linger & $LET_IT_BE_SEEN"
	contains err '/plain is not in the report: .*env -i'
	measured "$(sed -n 's/^prof: \([0-9.]*\) s .* unsampled.*/\1/p' err)" 0.04 1
}

test_save_and_gate() {
	export SAME_CALLS=1
	counted
	exits 0 prof --save=base --run ./counted
	lacks err 'to keep'
	exits 0 prof --diff=base --fail-over=0 --run sh -c './counted; true'
	exits 3 prof --diff=base --fail-over=50 --run ./counted exec ./counted
	contains err 'from 1000 to 2000: step$'
	exits 5 prof --diff=base --fail-over=50 --run sh -c \
	    './counted; ./counted; exit 5'
	rm counted
	rows base >got
	contains got '^step 1000 '
}

test_mistakes_are_refused_before_the_run() {
	prepare
	for option in --save=no/file --output=no/file --output=tmp \
	    --diff=absent --sum=tmp; do
		refuses "^prof: ${option#*=}: " prof "$option" --run touch ran
	done
	TMPDIR=no refuses '^prof: no: .*set TMPDIR' prof --run touch ran
	exits 2 prof --run
	exits 2 prof --run --graph touch ran
	exits 2 prof --run=touch ran
	exits 2 prof --save --run touch ran
	exits 2 prof prog --run touch ran
	[ ! -e ran ] || fail "the command ran"
	exits 127 prof --run no-such-command
	contains err 'no-such-command: no such command'
	exits 126 prof --run ./tmp
	left_nothing
}

test_prof_finds_the_runtime_wherever_it_is() {
	plain
	install_prof 'a place'
	ln -s 'a place/bin/prof' link
	exits 0 ./link --run ./plain
	contains out ' burn$'
	rm 'a place/lib/libmon.so.1'
	refuses 'libmon\.so\.1: No such file.*--run needs' ./link --run ./plain
	left_nothing
}

# A shell goes on with its script if the command only exits with 130.
test_prof_dies_of_the_interrupt_that_killed_the_command() {
	plain
	exits 2 ./plain death "$PROF" --run sh -c 'kill -s INT 0; sleep 9'
	contains out '%Time'
	# shellcheck disable=SC2016 # the command's shell expands it
	exits 0 ./plain death "$PROF" --run sh -c 'kill -s INT $$'
	exits 0 ./plain death "$PROF" --run sh -c 'trap "" INT; kill -s INT 0'
}

test_a_signal_arrives_once_however_it_is_sent() {
	plain
	./plain group "$PROF" --output=report --run ./plain count >counts 2>err &
	await test -s pid
	# prof passes signals on in order, and only once it watches for them.
	kill -s USR1 $!
	await grep -qx 1 counts
	kill -s STOP $!
	kill -s USR1 -- -$!
	await grep -qx 2 counts
	kill -s CONT $!
	kill -s USR2 $!
	wait $!
	equal "$(tail -n 1 counts)" 2 signals
}

# kept: the file that the last message names.
kept() {
	sed -n "s/.*this run's profile is in //p" err
}

test_a_bad_run_spares_the_base_and_is_kept() {
	export SAME_CALLS=1
	counted
	exits 0 prof --save=base --run ./counted
	cp base good
	exits 3 prof --diff=base --save=base --fail-over=2 \
	    --run ./counted exec ./counted
	rows "$(kept)" >got
	contains got '^step 2000 '
	exits 137 prof --save=base --run ./counted die
	contains err 'base is left as it was'
	exits 5 prof --diff=base --save=base --fail-over=2 \
	    --run sh -c './counted; exit 5'
	refuses "no call was counted.*; this run's profile is in $TMPDIR/" \
	    prof --diff=base --save=base --fail-over=2 --run true
	refuses 'a saved profile' prof --sum=base --run touch ran
	cmp good base
	refuses 'would replace its own input.*; this run' \
	    prof --output=counted --run ./counted
	rm counted
	rows "$(kept)" >got
	contains got '^step 1000 '
}

test_the_gate_needs_every_process() {
	export SAME_CALLS=1
	plain
	counted
	build timed "$BUILD/bin/moncc" --timed
	exits 0 prof --save=base --run ./counted
	while IFS='|' read -r script cause; do
		refuses "cannot judge it: .*$cause" \
		    prof --diff=base --fail-over=2 --run sh -c "$script"
	done <<-'EOF'
	exec 2>&-; ./counted die; true|counted .pid [0-9]+. was killed
	./counted; ./timed|left out: timed
	./counted; env -i ./counted|a run of .*/counted is not in the report
	./counted linger & until [ -s pid ]; do sleep 0.02; done|still running
	EOF
	: >stop
	exits 137 prof --diff=base --fail-over=2 --run ./counted die
	contains err 'cannot judge it: the command was killed'
	exits 0 prof --diff=base --fail-over=2 --run sh -c \
	    './plain die; ./counted; PROFDIR= ./counted'
	exits 0 prof --save=timed.mon --run ./timed
	exits 0 prof --diff=timed.mon --fail-over=2 --run sh -c './timed; true'
}

test_constructors_of_libraries_are_sampled() {
	prepare
	cat >early.c <<-'EOF'
	#include "spend.h"
	__attribute__((constructor)) static void make_tables(void) { spin(40); }
	int ready(void) { return 0; }
	EOF
	echo 'int ready(void); int main(void) { return ready(); }' >main.c
	$CC -I"$TOP/regress" -shared -fPIC -o early.so early.c
	for compiler in "$CC" "$BUILD/bin/moncc -p"; do
		$compiler -o prog main.c ./early.so
		exits 0 prof --run ./prog
		contains out ' make_tables'
	done
}

# other COMPILER: its programs start, however they are started, and in silence.
other() {
	prepare
	echo 'int puts(const char *); int main(void) { return puts("ran") < 0; }' >other.c
	{ $1 -o other other.c 2>/dev/null && ./other >out; } ||
	    lack_tool "$1 does not work here"
	printf '#!%s/other\n' "$PWD" >script
	chmod +x script
	$CC -o launch "$TOP/regress/libmon/launch.c"
	for program in ./other ./script; do
		exits 0 prof --output=report --run ./launch start plain $program \
		    execv execlp vfork posix_spawn posix_spawnp system popen
		equal "$(grep -c '^ran$' out)" 7 runs
		contains err '/other is not in the report: it is for another CPU or C'
		equal "$(grep -v '^prof: ' err)" '' "the loader's messages"
	done
}

# It has two runtimes then: its own, and the one that prof preloads.
test_a_counted_program_starts_others_in_every_way() {
	prepare
	ways='execl execle execlp execv execve execvp execvpe fexecve vfork
	    posix_spawn posix_spawnp system popen'
	$CC -o plain "$TOP/regress/libmon/launch.c"
	"$BUILD/bin/moncc" -p -o counted "$TOP/regress/libmon/launch.c"
	# shellcheck disable=SC2086 # each way is an argument
	for state in plain ignore block; do
		./plain start $state ./plain $ways >expected
		exits 0 prof --output=report --run ./counted start $state ./plain $ways
		same out <expected
		equal "$(grep -c '' out)" 13 'programs that ran'
		contains report ' 1 .* afterwards$'
	done
}

test_a_child_of_another_c_library() {
	other musl-gcc
	$CC -static -o launch "$TOP/regress/libmon/launch.c"
	exits 0 prof --output=report --run sh -c './launch start plain ./other execv; :'
	equal "$(cat out)" ran 'what a static program started'
}

test_a_child_of_another_width() {
	[ "$(uname -m)" = x86_64 ] || skip 'only x86-64 has both here'
	other "$CC -m32"
}
