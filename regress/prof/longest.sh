# shellcheck shell=sh
# The longest call of each function, in the views of a timed run.
. "$TOP/regress/prof/made.sh"

# stalled FILE HEAVY LIGHT: with those longest calls, in microseconds.  heavy is
# called by main and by light, and in a second thread.
stalled() {
	usual_program
	profile "$1" <<-EOF
	thread 101 1 other
	fact flags 3
	fact wall_ns 10000000000
	entry 0 0 1 0x10000 1 1000000
	longest 9000000
	entry 1 0 1 0x10100 6000 3000000
	longest $2
	entry 1 0 1 0x10300 4 2000000
	longest $3
	entry 3 0 1 0x10100 10 3000000
	longest 400000
	entry 0 1 1 0x10100 2 1000000
	longest 600000
	EOF
}

test_every_format() {
	stalled mon.out 2000000 1500250
	exits 0 prof prog
	same out <<-'EOF'
	 %Time Seconds Cumsecs  #Calls   msec/call  Longest ms  Name
	  70.0    7.00    7.00    6012      1.164    2000.0000  heavy
	  20.0    2.00    9.00       4    500.       1500.2500  light
	  10.0    1.00   10.00       1   1000.       9000.0000  main
	EOF
	exits 0 prof --format=json prog
	has_table functions name longest_seconds <<-EOF
	heavy 2
	light 1.50025
	main 9
	EOF
	exits 0 prof --format=csv prog
	tr -d '"' <out | awk -F, '{ print $1, $NF }' >got
	same got <<-EOF
	name longest_seconds
	heavy 2.000000000
	light 1.500250000
	main 9.000000000
	EOF
}

test_each_thread_has_its_own() {
	stalled mon.out 2000000 1500000
	exits 0 prof --threads --format=csv prog
	awk -F, '$1 ~ /heavy/ { print $NF }' out >got
	printf '2.000000000\n0.600000000\n' | same got
}

test_a_sum_keeps_the_larger() {
	stalled one 2000000 1300000
	stalled two 1000000 1500000
	exits 0 prof --sum=total prog one two
	exits 0 prof --save=saved prog total
	for files in 'prog one two' 'prog two one' 'prog total' saved; do
		# shellcheck disable=SC2086 # several words
		exits 0 prof --format=json $files
		has_table functions name longest_seconds <<-EOF
		heavy 2
		light 1.5
		main 9
		EOF
	done
}

test_a_hidden_function_gives_its_caller_none() {
	stalled mon.out 2000000 1500000
	exits 0 prof --format=json --hide=heavy --only=light prog
	table functions name longest_seconds | grep '^light' >got
	echo 'light 1.5' | same got
}

test_the_historical_dialects_have_no_column() {
	stalled mon.out 2000000 1500000
	for dialect in v7 bsd sysv; do
		exits 0 prof --dialect=$dialect prog
		contains out heavy
		lacks out '[Ll]ongest|2000\.0'
	done
}

test_a_profile_without_them_has_no_column() {
	for file in version1/timed.mon version2/timed.live; do
		for format in text csv json; do
			exits 0 prof --format=$format \
			    --symbols="$HERE/${file%.*}.nm" "$HERE/$file"
			contains out work
			lacks out '[Ll]ongest'
		done
	done
}
