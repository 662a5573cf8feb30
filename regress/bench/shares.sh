# shellcheck shell=sh
# Runs the tests' programs for their full times, and compares every figure that
# a case gives to "measured".  PORTS adds some of regress/ports, or "all".

MEASURING=$PWD/found
export MEASURING
: >"$MEASURING"

# A case that fails outright is a miss too.
run_cases() {
	"$@" >log 2>&1 || :
	sed -n 's/^FAILED */  /p' log | sed 's/$/ MISSED/' >>"$MEASURING"
	echo "  cases: $(tail -n 1 log)"
}

run_cases sh "$HERE/../run" libmon compat/link.sh compat/targets.sh prof/run.sh
# shellcheck disable=SC2086 # several names
[ -z "${PORTS-}" ] || run_cases sh "$HERE/../ports" ${PORTS#all}
grep ' MISSED$' found || :
echo "  $(grep -c ' met$' found) figures are within their bounds"
cat found >>"$WORK/verdicts"
