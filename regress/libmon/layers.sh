# shellcheck shell=sh source=regress/libmon/helpers.sh
# The runtime's calls and includes go one way: see libmon/entries.h.
. "$HERE/helpers.sh"

# A layer may use itself and those after it.  arch/ counts as part of os/,
# except that its wrappers belong to guest/.
LAYERS='guest entries control recorders storage unwind os sample format'

# Prints "FILE USED-FILE SYMBOL" for each symbol that one object of the build
# takes from another.
list_calls() {
	(cd "$TOP/libmon" && find . -path './*/*' -name '*.[cS]') |
	    sed 's|^\./||; s|\.[cS]$|.o|' | while read -r object; do
		[ ! -f "$BUILD/libmon/$object" ] || echo "$object"
	done >objects
	(cd "$BUILD/libmon" && xargs "$($CC -print-prog-name=nm)" -APg) <objects |
	    awk '$2 !~ /^mon_/ { next }
		{ sub(/:$/, "", $1) }
		$3 == "U" { uses[$1 " " $2] = $2; next }
		{ home[$2] = $1 }
		END {
			for (use in uses)
				if (split(use, part, " ") && uses[use] in home)
					print part[1], home[uses[use]], uses[use]
		}'
}

# The same for the headers that a source includes by their paths.
list_includes() {
	(cd "$TOP/libmon" && grep -r '^#include "' -- */) |
	    sed 's/:#include "\([^"]*\)".*/ \1 -/'
}

# Passes on the lines that go up, other than through the entries.
upward() {
	cat "$TOP/libmon/entries.h" "$TOP/libmon/hook.h" |
	    grep -o 'mon_[a-z_]*(' | tr -d '(' >entries
	awk -v layers="$LAYERS" '
	    function layer(path) {
		if (path ~ /^arch\/.*\/wrap_/)
			return "guest"
		sub(/\/.*/, "", path)
		return path == "arch" ? "os" : path
	    }
	    BEGIN { for (n = split(layers, name); n; n--) rank[name[n]] = n }
	    FILENAME == "entries" { is_entry[$1]; next }
	    { from = layer($1); to = layer($2) }
	    from == "os" && to ~ /^(guest|entries)$/ && $3 in is_entry { next }
	    $2 == "entries.h" && from !~ /^(guest|entries|os)$/ { print }
	    !(from in rank) || (to in rank && rank[to] < rank[from])' entries -
}

test_calls_go_down() {
	list_calls >calls
	contains calls '^control/recording.o storage/arena.o '
	equal "$(upward <calls)" '' 'calls that go up'
}

test_includes_go_down() {
	list_includes >includes
	contains includes '^control/recording.c storage/arena.h '
	equal "$(upward <includes)" '' 'includes that go up'
}

test_no_circle_within_the_core() {
	list_calls | grep -Ev '^(os|arch|guest)/' | cut -d ' ' -f 1,2 >pairs
	tsort pairs >order 2>circles || :
	equal "$(cat circles)" '' circles
	contains order '^storage/arena.o$'
}

test_sampling_is_arithmetic_alone() {
	for source in "$TOP"/libmon/sample/*.c; do
		object=${source#"$TOP"}
		"$($CC -print-prog-name=nm)" -uP "$BUILD${object%.c}.o"
	done | cut -d ' ' -f 1 >imports
	contains imports '^mon_weigh_tick$'
	equal "$(grep -Ev '^(mon_(weigh|rhythm)|mem(set|cpy)$|_|\.TOC)' imports)" ''
}

test_the_check_finds_what_goes_up() {
	cat >wrong <<-END
		storage/arena.o control/output.o mon_starting_directory
		os/unix/elf.o storage/image.o mon_image_at
		arch/x86_64/hook.o entries/stop.o mon_stop
		os/linux/timers.o guest/linux/wrap_mask.o mon_linux_delay
		recorders/arcs.c entries.h -
		format/gather.c os/os.h -
		elsewhere/new.o os/text.o mon_complain
	END
	upward <wrong >found
	diff wrong found
}
