# shellcheck shell=sh disable=SC2154 # real.sh sets variables
# Whether the profiled build is the plain build's program, and whether pads
# count just what the hook does.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

functions_in() {
	nm "$1"/*.o | awk '$2 ~ /^[tTwW]$/ { print $3 }' | sort
}

# arcs_of PROGRAM: Lua hashes addresses and its own name, so they must not vary.
# Leaves the output in a file, and the profile in mon.out.
arcs_of() {
	cp "$1" program
	run_once setarch -R ./program >"${1##*-}.output"
	prof --graph --format=json "$1" 2>/dev/null |
	    sed -n 's/.*\("caller":.*"calls": *[1-9][0-9]*\).*/\1/p' | sort
}

differences() {
	diff "$1" "$2" | grep -c '^[<>]' || :
}

for name in $PROGRAMS; do
	prepare || continue
	for compiler in $COMPILERS; do
		have "$compiler" || continue
		build_variants "$compiler"
		label="$name, $compiler"
		functions_in "${objects%-*}-plain.objects" >plain.names
		functions_in "${objects%-*}-libmon.objects" >libmon.names
		target "$label: differences in $(grep -c '' plain.names) functions" \
		    "$(differences plain.names libmon.names)" 0 ' '

		run_once "$stem-plain" >plain.output
		arcs_of "$stem-hook" >hook.arcs
		arcs_of "$stem-libmon" >libmon.arcs
		[ -s hook.arcs ]
		target "$label: differences in the output" \
		    "$(differences plain.output libmon.output)" 0 ' '
		target "$label: differences in $(grep -c '' hook.arcs) pairs' counts" \
		    "$(differences hook.arcs libmon.arcs)" 0 ' '
		show "$label: the runtime's row" "$(prof "$stem-libmon" 2>/dev/null |
		    awk '$NF == "mcount" { share = $1 } END { print share + 0 }')" %
	done
done
