# shellcheck shell=sh source=regress/libmon/helpers.sh
# The ways in which real programs call monitor(), as they wrote them.
. "$HERE/helpers.sh"

old() {
	source=$1
	shift
	compile moncc prog -w "$HERE/legacy/$source" "$@"
}

test_1988_posting() {
	need_shared 1988/tfile.c
	for optimise in -O0 -O; do
		moncc -w $optimise -p -o prog "$SHARED/1988/tfile.c"
		run_quietly ./prog
		for profile in mon.out mon.save; do
			report -m $profile prog
			called StartRoutine 1
			called AnotherRoutine 1
			historical $profile
			equal "$(classic lowpc)" "$(address StartRoutine)"
			equal "$(classic highpc)" "$(address AfterRoutine)"
			equal "$(classic nslots)" 600
		done
	done
}

test_shell_with_size_in_bytes_and_few_slots() {
	old shell.c -p
	run_quietly ./prog burn
	profiles mon.out
	report
	called leaf 100
	called 'f[0-9]+' 60
	took burn 0.12 0.25
	historical mon.out
	equal "$(grep -c '^f[0-9][0-9] 1 ' classic)" 60 'functions with a slot'
}

test_stop_reads_only_its_first_argument() {
	old shell.c -p
	run_quietly ./prog junk
	profiles mon.out
	report
	called leaf 100
}

test_subshell_leaves_its_parents_file_alone() {
	old shell.c -p
	run_quietly ./prog subshell
	profiles mon.out "mon.out.$(cat out)"
	report
	called leaf 100
	report prog "mon.out.$(cat out)"
	called leaf 7
}

test_shell_that_execs_or_skips_the_stop() {
	old shell.c -p
	for ending in exec exit _exit; do
		rm -f mon.out*
		run_quietly ./prog $ending
		report
		called leaf 100
	done
}

test_lisp_restarts_up_to_the_break() {
	old lisp.c -p -DHOST -DMODULE -rdynamic -ldl
	run_quietly ./prog
	report
	called leaf 500
	between "$(wc -c <mon.out | tr -d ' ')" 1 50000 size
}

test_lisp_profiles_from_a_module() {
	old lisp.c -p -DHOST -ldl
	moncc -w -std=gnu89 -shared -fPIC -DMODULE -o module.so "$HERE/legacy/lisp.c"
	run_quietly ./prog ./module.so
	profiles mon.out
	report
	called leaf 500
}

test_mud_toggles_from_a_signal_handler() {
	old mud.c -p
	for lowpc in 0 2; do
		rm -f mon.out
		run_quietly ./prog $lowpc
		report
		called leaf 120
	done
}

test_constant_highpc_below_the_text() {
	old anova.c -p
	run_quietly ./prog
	contains out '^done$'
	report
	called main 0
	called leaf 100
}

stops_what_start_up_began() {
	run_quietly ./prog
	profiles mon.out
	report
	called leaf 2
}

test_only_the_stop_from_c() {
	old stop.c -p
	stops_what_start_up_began
}

test_only_the_stop_from_cxx() {
	use_cxx
	cp "$HERE/legacy/stop.c" stop.cc
	moncc -p -o prog stop.cc
	stops_what_start_up_began
}

test_bsd_calls_in_any_order() {
	old editor.c -p
	for steps in 0:0 01:2 0011:12 0s:2 0s01c:10 ss:2 cc:0 1cc:1 csc:2 \
	    scsc:4 smc:1 0c0s:8; do
		rm -f mon.out
		run_quietly ./prog "${steps%:*}"
		profiles mon.out
		report
		echo "after ${steps%:*}"
		called leaf "${steps#*:}"
	done
}

test_program_with_its_own_monitor() {
	! defines __riscv ||
	    need_native 'sa_mask is ignored, so profil samples our handler'
	for flags in -std=gnu89 -p '-p -static'; do
		# shellcheck disable=SC2086
		old bourne.c $flags
		run_quietly ./prog
		sampled "$(cat out)" 15 100 "ticks with $flags"
	done
	report
	called leaf 100
	called monitor 2
}

test_file_goes_to_the_directory_at_the_stop() {
	old postgres.c -p
	run_quietly ./prog
	profiles backend/mon.out
	report prog backend/mon.out
	called leaf 100
}

test_counts_are_taken_as_ints() {
	old wide.c -p
	run_quietly ./prog
	historical mon.out
	equal "$(classic nslots)" 500
	equal "$(classic leaf)" 100
}

test_aix_several_ranges() {
	old aix.c -p
	for form in monitor monstartup; do
		rm -f mon.out
		run_quietly ./prog $form
		report
		called first 1
		called second 0
		called third 2
		called fourth 0
		sampled "$(field outside_seconds)" 0.06 0.15 'time outside'
	done
}

test_aix_whole_program() {
	old aix.c -p
	run_quietly ./prog whole
	report
	called second 1
	called fourth 1
	took burn 0.06 0.15
}
