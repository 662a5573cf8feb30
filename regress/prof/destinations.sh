# shellcheck shell=sh source=regress/prof/made.sh
# No output replaces what could not be made again.
. "$HERE/made.sh"

# calls FILE CALLS [LINE ...]
calls() {
	[ -f prog ] || usual_program
	calls_file=$1
	echo "arc 0 0 0 1 0x10108 $2" >lines
	shift 2
	printf '%s\n' "$@" | cat lines - | profile "$calls_file"
}

# spares FILE STATUS ARGUMENT ...
spares() {
	spared=$1 spared_status=$2
	shift 2
	cp "$spared" before
	exits "$spared_status" prof "$@"
	cmp before "$spared"
}

test_only_a_good_run_replaces_the_base() {
	calls mon.out 1000
	exits 0 prof --save=base prog
	calls mon.out 5000
	spares base 3 --diff=base --save=base --fail-over=2 prog
	contains err 'base is left as it was, since the comparison failed'
	exits 3 prof --diff=base --save=other --fail-over=2 prog
	rows other >got
	contains got '^heavy 5000 '
	spares base 1 --diff=base --save=./base --fail-over=2 --only=absent prog
	calls mon.out 10 'fact flags 0'
	spares base 0 --diff=base --save=base prog
	contains err 'since this run did not finish'
	calls mon.out 1010
	exits 0 prof --diff=base --save=base --fail-over=2 prog
	rows base >got
	contains got '^heavy 1010 '
}

test_a_glob_after_an_option_loses_no_run() {
	calls run1.mon 1
	calls run2.mon 10
	cp run2.mon mon.out
	for option in --sum --save --output; do
		spares run1.mon 1 $option run*.mon
		contains err "run1\\.mon: $option would replace it.* write $option=run1"
	done
	spares run1.mon 1 prog --sum run1*.mon
	exits 0 prof --sum total run*.mon
	exits 0 prof --sum total total run2.mon
	exits 0 prof --sum run1.mon run1.mon total
	rows run1.mon >got
	contains got '^heavy 22 '
}

test_sum_never_takes_the_names_from_a_file() {
	calls mon.out 1000
	exits 0 prof --save=saved prog
	spares saved 1 --sum=saved prog
	contains err 'saved: a saved profile, .*use --save'
	echo 'arc 0 0 0 1 0x10508 1' | profile more
	exits 0 prof --sum=saved saved more
	exits 0 prof --save=both --sum=both prog
	rm prog
	has_rows saved <<-EOF
	heavy 1000 0
	never 1 0
	EOF
	has_rows both <<-EOF
	heavy 1000 0
	EOF
}

test_the_profiles_of_a_job_are_inputs() {
	calls mon.out 1 'fact pid 10' 'fact job 7'
	calls mon.out.11 1 'fact pid 11' 'fact job 7'
	for option in --output --save --sum; do
		spares mon.out.11 1 --job $option=mon.out.11 prog
	done
}

test_sources_are_inputs() {
	echo 'int main(void) { return 0; }' >main.c
	"$BUILD/bin/moncc" -g -p -o prog main.c
	./prog
	mkdir moved
	mv main.c moved
	for options in --annotate --lines --format=html; do
		for option in --output --save; do
			spares moved/main.c 1 --search-path=moved "$options" \
			    $option=moved/main.c prog
		done
	done
}
