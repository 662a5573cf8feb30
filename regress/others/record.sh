# shellcheck shell=sh
# Writes the file "record", which holds all that two builds must agree on.

# step NAME COMMAND ...: records its output and status.  If it fails, "reason"
# says so.
step() {
	step_name=$1 step_status=0
	shift
	("$@") </dev/null >"$step_name.out" 2>"$step_name.err" || step_status=$?
	{
		echo "== $step_name: stdout"
		cat "$step_name.out"
		echo "== $step_name: stderr"
		cat "$step_name.err"
		echo "== $step_name: status $step_status"
	} >>record
	[ $step_status -ne 0 ] || return 0
	why=$(grep -aE -m 1 'error|undefined' "$step_name.err" | sed 's|^/[^ ]*/||')
	echo "$step_name ends with status $step_status${why:+: $why}" >reason
	return 1
}

# build_and_run COMPILER-ARGUMENT ...: a program of one file.
build_and_run() {
	# shellcheck disable=SC2086 # CC has arguments
	step build limited 300 $CC "$@" -o program -lm &&
	    step run limited "$CPU_SECONDS" ./program
}
