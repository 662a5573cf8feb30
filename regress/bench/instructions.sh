# shellcheck shell=sh disable=SC2154 # real.sh sets variables
# The code and the instructions that profiling adds to real programs.  Unlike
# time, these are the same on a busy machine.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

instructions() {
	run_once valgrind --tool=cachegrind --cache-sim=no \
	    --cachegrind-out-file=counted "$1" >/dev/null 2>&1
	sed -n 's/^summary: //p' counted
}

# code_size KIND: of the objects, and so without the runtime.
code_size() {
	size -A "$REAL/$(echo "$name" | sed s/threads/lua/)-$compiler-$1.objects"/*.o |
	    awk '$1 ~ /^\.text/ { sum += $2 } END { print sum }'
}

have valgrind || exit 0
for name in $PROGRAMS; do
	prepare || continue
	for compiler in $COMPILERS; do
		have "$compiler" || continue
		build_variants "$compiler"
		target "$name, $compiler: the code grows by" \
		    "100 * ($(code_size libmon) / $(code_size plain) - 1)" 25 %
		plain=$(instructions "$stem-plain")
		libmon=$(instructions "$stem-libmon")
		calls=$(prof --format=json "$stem-libmon" 2>/dev/null |
		    sed -n 's/.*"name":.*"calls": *\([0-9]*\).*/\1/p' |
		    awk '{ sum += $1 } END { printf "%.0f\n", sum }')
		show "$name, $compiler: instructions per call, plain" "$plain / $calls" ""
		show "$name, $compiler: moncc -p adds to each call" \
		    "($libmon - $plain) / $calls" ""
		show "$name, $compiler: moncc -p adds" "100 * ($libmon / $plain - 1)" %
	done
done
