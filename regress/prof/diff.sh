# shellcheck shell=sh source=regress/prof/made.sh
# --diff, also across builds.
. "$HERE/made.sh"

# The old build goes to old/; the new one has moved, lost and gained functions.
two_builds() {
	usual_run
	mkdir old
	mv prog mon.out old
	image prog 22222222 <<-EOF
	file prog.c
	global light 256
	global fresh 256
	global heavy 256
	global main 256
	EOF
	raw_profile mon.out <<-EOF
	shape 8 0 1 0x10000 0x10400
	image $PWD/prog 22222222 1
	thread 100 1 prog
	arc 0 0 0 1 0x10308 1
	arc 0 1 0x10320 1 0x10208 3
	arc 0 1 0x10220 1 0x10008 99000
	arc 0 1 0x10220 1 0x10108 5
	return 0 0 1 0x10320 0 0
	pc 1 0 1 0x10210 750 3000000
	pc 1 0 1 0x10010 275 1100000
	hook 1 0 0 0 125 500000
	EOF
}

test_table() {
	two_builds
	exits 0 prof --diff=old/mon.out prog
	contains err '~ is within the sampling error'
	same out <<-EOF
	     Base  Seconds    Change      Base   #Calls    Change  Name
	    10.00     4.60     -5.40    100044    99009     -1035  <total>
	     6.00     3.00     -3.00         3        3            heavy
	     2.50     0.00     -2.50        40        0       -40  hidden
	     1.00     1.10     +0.10~   100000    99000     -1000  light
	     0.00     0.00     +0.00         0        5        +5  fresh
	     0.00     0.00     +0.00         1        1            main
	     0.50     0.50     +0.00                               mcount
	EOF
	equal "$(names -c --diff=old/mon.out prog)" \
	    '<total> light hidden fresh heavy main mcount'
}

# Twice the root of 250 + 275 samples, at 4 ms each, is 0.183 s.
test_json_and_csv() {
	two_builds
	exits 0 prof --diff=old/mon.out --only='l*' --only=heavy --format=json prog
	has_table diff name base_calls calls base_seconds seconds error_seconds \
	    significant <<-EOF
	<total> 100044 99009 10 4.6 0.483321839 true
	heavy 3 3 6 3 0.379473319 true
	light 100000 99000 1 1.1 0.183303028 false
	EOF
	exits 0 prof --diff=old/mon.out --format=csv prog
	contains out '^"light","prog","light",100000,99000,1.000000000,1.100000000,0.183303028,false$'
}

test_inclusive_times() {
	two_builds
	exits 0 prof --diff=old/mon.out --graph --format=json prog
	table diff name base_seconds seconds >got
	contains got '^main 6 4.6$'
}

test_old_build_is_gone() {
	two_builds
	mv old/prog prog.old
	refuses 'old/mon\.out: the build of .*prog that made it is gone.*--base-program' \
	    prof --diff=old/mon.out prog
	exits 0 prof --diff=old/mon.out --base-program=prog.old prog
	contains out ' -40  hidden$'
	refuses 'old/mon\.out: stale' prof --diff=old/mon.out --base-program=prog prog
}

test_old_build_is_where_it_ran() {
	two_builds
	mv prog new
	mv old/prog prog
	exits 0 prof --diff=old/mon.out new
	contains out ' -40  hidden$'
}

test_bad_base() {
	usual_run
	refuses 'absent: no such file' prof --diff=absent prog
	head -c 300 mon.out >part
	refuses '^prof: part: ' prof --diff=part prog
	for option in --lines --annotate --format=svg; do
		exits 2 prof --diff=mon.out $option prog
	done
	exits 2 prof --base-program=prog prog
}

test_unlike_runs_are_mentioned() {
	usual_run
	exits 0 prof --diff=mon.out prog mon.out mon.out
	contains err '1 run is compared with 2'
	printf 'fact flags 3\nentry 0 0 1 0x10100 3 100\n' | profile timed
	exits 0 prof --diff=timed prog
	contains err 'only one of the two was timed'
	exits 0 prof --diff=timed prog timed
	lacks err 'sampling error'
}
