# shellcheck shell=sh
# 1,000 random programs from csmith.  Each prints a checksum of its variables.

: "${CSMITH_INCLUDE:=/usr/include/csmith}"

csmith_fetch() {
	need csmith cc
	[ -f "$CSMITH_INCLUDE/csmith.h" ] || fail "libcsmith-dev is not installed"
	mkdir -p "$SOURCES/csmith"
}

csmith_cases() {
	awk 'BEGIN { for (n = 1; n <= 1000; n++) print n }'
}

# Many of csmith's programs have a single function, and some never end.
is_useful() {
	[ "$(grep -c '^static .* func_[0-9]*(.*);$' "$1")" -ge 3 ] &&
	    cc -w -I"$CSMITH_INCLUDE" -o trial "$1" &&
	    limited 1 ./trial >/dev/null 2>&1
}

# generate N FILE: the first useful program of the seeds N, N + 1000, and so on.
generate() {
	seed=$1
	while [ "$seed" -le 100000 ]; do
		csmith --seed "$seed" --max-funcs 6 --max-block-depth 3 \
		    --max-array-dim 2 --max-array-len-per-dim 4 \
		    --max-expr-complexity 6 >trial.c || return
		if is_useful trial.c 2>/dev/null; then
			cp trial.c "$2.$$" && mv "$2.$$" "$2"
			return
		fi
		seed=$((seed + 1000))
	done
	false
}

# Inlining leaves few of the calls, so every other program is built without it.
csmith_observe() {
	file=$SOURCES/csmith/$1.c options=$FLAGS
	[ -f "$file" ] || generate "$1" "$file" || return
	[ $(($1 % 2)) -eq 0 ] || options="$options -fno-inline"
	# shellcheck disable=SC2086 # options are words
	build_and_run $options -I"$CSMITH_INCLUDE" "$file"
}

csmith_was_profiled() {
	called_once main
}
