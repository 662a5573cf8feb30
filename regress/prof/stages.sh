# shellcheck shell=sh
# The shape of prof's source.

# The folders, each of which may include only from itself and those before it.
# load/ calls the readers of input/ and symbols/, so it comes after them.  The
# files at the top drive the stages, so they come last, but for the two headers
# of the options, which every stage reads.  A "=" joins folders of one rank.
STAGES='format=os=unwind base=system options input symbols=symbols/dwarf waits run load frames
	analysis advice output=page .'

# misplaced DIRECTORY: the folders that are not stages, and the lines that
# include a later stage's header.
misplaced() {
	(cd "$1" && find . -name '*.[ch]' | sort | xargs grep -H '') |
	    awk -F '[:"]' -v stages="$(echo "$STAGES" | xargs)" '
	    BEGIN {
		for (i = split(stages, ranks, " "); i > 0; i--)
			for (j = split(ranks[i], folders, "="); j > 0; j--)
				rank[folders[j]] = i
	    }
	    function rank_of(path) {
		sub(/^\.\//, "", path)
		if (path == "options.h" || path == "dialect.h")
			path = "options"
		else if (!sub(/\/[^\/]*$/, "", path))
			path = "."
		if (!(path in rank)) {
			print path ": not a stage"
			rank[path] = rank["."]
		}
		return rank[path]
	    }
	    { own = rank_of($1) }
	    $2 == "#include " && rank_of($3) > own'
}

test_includes_go_one_way() {
	equal "$(misplaced "$TOP/prof")" "" "what is out of place"
}

test_the_check_finds_what_is_out_of_place() {
	mkdir -p wrong/analysis/new wrong/load wrong/symbols/dwarf
	echo '#include "frames/frames.h"' | tee wrong/main.c wrong/analysis/a.c \
	    wrong/load/a.c >wrong/symbols/dwarf/a.h
	echo 'int a;' >wrong/analysis/new/a.c
	cat >expected <<-END
		analysis/new: not a stage
		./load/a.c:#include "frames/frames.h"
		./symbols/dwarf/a.h:#include "frames/frames.h"
	END
	misplaced wrong >found
	diff expected found
}
