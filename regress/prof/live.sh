# shellcheck shell=sh
# The choice between a profile and its live file.
. "$TOP/regress/prof/made.sh"

# program NAME: it calls a function once for each argument, or, if the first is
# "die", does not finish.
program() {
	cat >"$1.c" <<-EOF
	#include <unistd.h>
	const char name[] = "$1";
	void in_$1(void) {}
	int main(int argc, char **argv) {
		for (int i = 1; i < argc; i++)
			in_$1();
		if (*argv[1] == 'd')
			_exit(0);
		return 0;
	}
	EOF
	"$BUILD/bin/moncc" -p -o "$1" "$1.c"
}

calls() {
	rows "$@" | sed -n 's/^in_[a-z]* \([0-9]*\) .*/\1/p'
}

# Leaves one call in mon.out and two in mon.out.live, from the programs named.
both_files() {
	$RUN "./$1" finish
	mv mon.out saved
	$RUN "./$2" die now
	mv saved mon.out
}

test_the_only_one() {
	program one
	$RUN ./one die now
	equal "$(calls one) $(total complete)" "2 false"
	lacks err 'did not finish'
	equal "$(calls --sum=kept one)" 2
	equal "$(calls one kept) $(total complete)" "2 false"
}

test_the_newer_one() {
	program one
	both_files one one
	touch -t 200001010000 mon.out
	equal "$(calls one)" 2
	equal "$(calls one mon.out mon.out.live)" 3
	touch -t 199901010000 mon.out.live
	equal "$(calls one) $(total complete)" "1 true"
}

test_the_one_of_this_program() {
	program one
	program two
	both_files one two
	for older in mon.out mon.out.live; do
		touch mon.out mon.out.live
		touch -t 200001010000 $older
		equal "$(calls one) $(calls two)" "1 2"
	done
}

test_a_sum_is_not_lost_to_its_live_file() {
	program one
	both_files one one
	touch -t 200001010000 mon.out
	equal "$(calls --sum=mon.out one)" 1
}

test_a_damaged_one() {
	program one
	both_files one one
	touch -t 200001010000 mon.out
	head -c 7000 mon.out.live >part
	mv part mon.out.live
	equal "$(calls one)" 1
	contains err 'not the newer mon\.out\.live: .*cut short'
	rm mon.out
	refuses 'mon\.out\.live: .*cut short' prof one
	poke mon.out.live 1 0
	refuses 'mon\.out\.live: ' prof one
}
