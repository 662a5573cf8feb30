# shellcheck shell=sh disable=SC2154,SC2034 # measure and real.sh share variables
# What a counted call of a library costs, and whether the counts are callgrind's.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

calls=20000000

# library NAME DRIVER FLAG ...
library() {
	output=$1
	shift
	"$@" -O2 -shared -fPIC -DFUNCTION -o "$output.so" "$HERE/imported.c"
}

# These differ in where the call is counted.
library plain gcc
library jump gcc -DJUMP
library profiled moncc -p
moncc -p -O2 -DLOOP -c -o loop.o "$HERE/imported.c"
moncc -p -o import loop.o "$PWD/plain.so"
link_without_imports -o uncounted loop.o "$PWD/plain.so"
link_without_imports -o counted loop.o "$PWD/profiled.so"
link_without_imports -o jump loop.o "$PWD/jump.so"

measure $((4 * ROUNDS)) uncounted ./uncounted $calls -- import ./import $calls \
    -- counted ./counted $calls -- jump ./jump $calls
show "counting a call of a library adds" "($import - $uncounted) * 1e9 / $calls" ns
show "counting in the function adds" "($counted - $uncounted) * 1e9 / $calls" ns
show "one jump adds" "($jump - $uncounted) * 1e9 / $calls" ns
target "a library call / a counted call and one jump" \
    "$import / ($counted + $jump - $uncounted)" 1

have valgrind && have jq || exit 0

# per_call PROGRAM: the instructions for one.
per_call() {
	for count in 400000 4400000; do
		valgrind --tool=cachegrind --cache-sim=no \
		    --cachegrind-out-file=executed "./$1" $count 2>/dev/null
		sed -n 's/^summary: //p' executed
	done | awk 'NR == 2 { printf "%.1f\n", ($1 - few) / 4e6 } { few = $1 }'
}

moncc -p -O2 -DFUNCTION -o own loop.o "$HERE/imported.c"
gcc -O2 -DLOOP -DFUNCTION -o direct "$HERE/imported.c"
target "its instructions, beyond those of counting a function" \
    "$(per_call import) - $(per_call uncounted) - $(per_call own) + $(per_call direct)" \
    1 ' '

# Prints "NAME CALLS" for the plain build, by the instructions that call name@plt.
# The start files call __cxa_finalize, and lazy binding would seem one more call.
count_with_callgrind() {
	run_once env LD_BIND_NOW=1 valgrind --tool=callgrind --dump-instr=yes \
	    --compress-pos=no --compress-strings=no --callgrind-out-file=arcs \
	    "$stem-plain" >/dev/null 2>&1
	objdump -d "$stem-plain" |
	    sed -n 's/^ *\([0-9a-f]*\):.*<\(.*\)@plt>$/0x\1 \2/p' |
	    awk -v program="ob=$stem-plain" '
		NR == FNR { name[$1] = $2; next }
		/^ob=/ { is_own = $0 == program }
		count && is_own && $1 in name { calls[name[$1]] += count }
		{ count = sub(/^calls=/, "") ? $1 : 0 }
		END { for (f in calls) printf "%s %.0f\n", f, calls[f] }' - arcs |
	    grep -v '^__cxa_finalize ' | sort
}

# valgrind adds to the environment, and that changes a shell's calls.
count_with_libmon() {
	rm -f mon.out*
	run_once env LD_BIND_NOW=1 valgrind --tool=none "$stem-libmon" >/dev/null 2>&1
	prof --format=json "$stem-libmon" 2>/dev/null |
	    jq -r --arg own "${stem##*/}-libmon" '.functions[] |
		select(.calls > 0 and .image != $own) | "\(.name) \(.calls)"' | sort
}

for name in $PROGRAMS; do
	case $name in dash | sqlite) prepare || continue ;; *) continue ;; esac
	build_variants gcc
	count_with_callgrind >"$name.callgrind"
	count_with_libmon >"$name.libmon"
	show "$name: callgrind's calls of $(grep -c '' "$name.callgrind") library functions" \
	    "$(awk '{ sum += $2 } END { print sum / 1e6 }' "$name.callgrind")" million
	target "$name: functions whose counts differ" \
	    "$(comm -3 "$name.callgrind" "$name.libmon" | awk '{ print $1 }' |
		sort -u | wc -l)" 0 ' '
done
