# shellcheck shell=sh disable=SC2016 # the builder expands its own argument
# The runner's own verdicts, on a copy of it that has made-up cases.

# cases BODY ...: runs one case for each body.  The first is named $first.
cases() {
	mkdir -p regress/made
	cp "$TOP/regress/run" "$TOP/regress/lib.sh" regress
	number=0 name=${first:-0}
	for body; do
		printf 'test_%s() {\n%s\n}\n' "$name" "$body"
		number=$((number + 1))
		name=$number
	done >regress/made/cases.sh
	TMPDIR=$PWD JOBS=1 sh regress/run
}

test_one_pass_is_needed_and_no_failure() {
	exits 0 cases : 'skip why'
	equal "$(tail -n 1 out)" '1 passed, 0 failed, 1 skipped'
	exits 1 cases : 'equal 1 2'
	equal "$(tail -n 1 out)" '1 passed, 1 failed'
	exits 1 cases 'skip why'
	contains out 'nothing was tested'
}

test_a_helper_is_built_once_for_each_command() {
	printf '%s\n' "echo >>'$PWD/builds'" 'echo "$1" >file' >builder
	exits 0 cases "once file sh '$PWD/builder' a; contains file a" \
	    "once file sh '$PWD/builder' a; contains file a" \
	    "once file sh '$PWD/builder' b; contains file b"
	equal "$(grep -c '' builds)" 2 builds
}

test_a_failure_is_not_repeated() {
	exits 1 cases "echo >>'$PWD/runs'; between 3 0 2"
	equal "$(grep -c '' runs)" 1 runs
}

test_a_missing_tool_fails_only_where_tools_are_required() {
	TOOLS_REQUIRED='' exits 0 cases : 'need no-such-tool'
	equal "$(tail -n 1 out)" '1 passed, 0 failed, 1 skipped'
	TOOLS_REQUIRED=1 exits 1 cases : 'need no-such-tool'
	equal "$(tail -n 1 out)" '1 passed, 1 failed'
}

test_times_are_compared_only_when_measuring() {
	first=one_measured
	set -- 'measured 1 0 2 early' 'sampled 3 1 2 late'
	MEASURING='' exits 0 cases "$@"
	equal "$(tail -n 1 out)" '1 passed, 0 failed'
	MEASURING=$PWD/verdicts exits 0 cases "$@"
	diff - verdicts <<-EOF
	  made/cases.sh:one_measured: early: 1, expected 0 to 2 met
	  made/cases.sh:1: late: 3, expected 1 to 2 MISSED
	EOF
}

test_whether_there_are_samples_is_always_compared() {
	exits 1 cases 'sampled 0 1 2' 'sampled 0.1 0 0' 'sampled 0 0 2'
	equal "$(tail -n 1 out)" '1 passed, 2 failed'
}
