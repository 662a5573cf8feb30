# shellcheck shell=sh source=regress/prof/made.sh
# Every view of a seeded random profile tells the same story.  views.awk reads
# the views and compares them.
. "$HERE/made.sh"

# f0 to f7.  Each has inlined copies of leaf, and of branch with twig inside.
random_program() {
	{
		cat <<-'EOF'
		#define HERE(label) __asm__ volatile("nop; " #label "%=: nop; nop" ::: "memory")
		#define INLINE static inline __attribute__((always_inline))
		INLINE void leaf(void) { HERE(in_leaf); }
		INLINE void twig(void) { HERE(in_twig); }
		INLINE void branch(void) { HERE(in_branch); twig(); }
		EOF
		for n in 0 1 2 3 4 5 6 7; do
			echo "int f$n(void) { HERE(in_own); leaf(); branch(); return $n; }"
		done
	} >prog.c
	$CC -O -g -nostdlib -shared -fPIC -Wl,--build-id=0x11111111 -o prog prog.c
	nm -n -t d prog >labels
}

# random_run SEED: makes mon.out, and the file truth of its stacks and its calls.
# Any function may call any other, in three threads.  Some runs have a range, some
# waits, and some no stacks.
random_run() {
	awk -v seed="$1" "$RANDOM_NUMBERS"'
	function add_call(thread, site, f) {
		print "arc", thread, 1, address[site], 1, own[f], 1 + below(1000)
		print "call", frames[site] ";f" f >"truth"
	}
	function site_in(f) { return 4 * f + below(4) }
	$3 ~ /^f[0-7]$/ { f = substr($3, 2); start[f] = $1 + 0 }
	sub(/^in_/, "", $3) && sub(/[0-9]+$/, "", $3) {
		site = 4 * f + sites[f]++
		address[site] = $1 + 1
		frames[site] = "f" f ($3 == "own" ? "" : \
		    $3 == "twig" ? ";branch;twig" : ";" $3)
		if ($3 == "own")
			own[f] = $1 + 1
	}
	END {
		print "thread 101 1 second\nthread 102 1 third"
		has_stacks = seed % 3
		if (seed % 5 < 2)
			print "fact flags 5\nrange 1", start[2], address[21] + 1
		for (n = 1; n < 2 * (has_stacks ? 40 : 12); n += 2) {
			parent = n < 7 ? 0 : 2 + 2 * below((n - 1) / 2)
			thread = parent ? threads[parent] : below(3)
			do
				f = below(8)
			while (parent && f == int(places[parent] / 4))
			if (parent)
				add_call(thread, places[parent], f)
			if (below(5) == 0)
				add_call(thread, site_in(f), f)
			site = site_in(f)
			us = 10000 * (1 + below(300))
			prefix = parent && has_stacks ? paths[parent] ";" : ""
			print "pc", parent * !!has_stacks, thread, 1, address[site], 9, us
			if (has_stacks && seed % 4 == 0) {
				print "waits", blocked = 10000 * below(300), queued = 10000 * below(9)
				us += blocked + queued
			}
			print has_stacks ? "stack" : "own", prefix frames[site], us >"truth"
			places[n + 1] = site = site_in(f)
			threads[n + 1] = thread
			paths[n + 1] = prefix frames[site]
			print has_stacks ? "return" : "pc", parent * !!has_stacks, thread,
			    1, address[site], 0, 0
		}
	}' labels | profile mon.out
}

# view FILE ARGUMENT ...
view() {
	view_file=$1
	shift
	prof --inline --names=raw "$@" prog >"$view_file" 2>err || fail "$(cat err)"
}

# take_views LIMIT PATTERN ...
take_views() {
	limit=$1
	shift
	view json --graph --threads --format=json "$@"
	set -- "$limit" "$@"
	view table "$@"
	view threads --threads "$@"
	view graph --graph "$@"
	view folded --format=folded "$@"
	view svg --format=svg "$@"
	view html --format=html "$@"
	sed -n '/^<script type="application.json"/,/^<.script>/p' html |
	    sed '1d; $d' >page
}

# compare_views FILTERS
compare_views() {
	awk -v filters="$1" -f "$HERE/views.awk" json truth table threads \
	    graph folded svg page
}

# check_seeds FIRST LAST
check_seeds() {
	random_program
	seed=$1 last=$2
	while [ "$seed" -le "$last" ]; do
		random_run "$seed"
		case $((seed % 7)) in
		0 | 1) set -- -t ;;
		2) set -- --top=2 ;;
		3) set -- --min=30 ;;
		4) set -- -t --only=f3 --only=twig ;;
		5) set -- -t --hide=f3 --hide=branch ;;
		6) set -- --top=2 --only='f[2-5]' --hide=f4 ;;
		esac
		[ $((seed % 4 || seed % 3 == 0)) = 1 ] || set -- "$@" --wall
		take_views "$@"
		compare_views "$*" >wrong || fail "seed $seed, $*:" "$(head wrong)"
		seed=$((seed + 1))
	done
}

test_the_views_agree() {
	check_seeds 1 21
}

test_the_views_agree_on_more_seeds_slow() {
	check_seeds 22 210
}

test_the_check_notices_a_view_that_differs() {
	random_program
	random_run 7
	take_views -t
	compare_views -t
	while read -r file change; do
		cp "$file" kept
		sed -E "$change" kept >"$file"
		! compare_views -t >wrong || fail "no fault in $file after $change"
		cp kept "$file"
	done <<-'EOF'
	table 2s/^ /1/
	threads 3s/^ /1/
	graph s/([0-9]\/)/0\1/
	folded 1s/$/0/
	folded 1s/^/f9;/
	svg s/\(([0-9]\.[0-9]%)/(9\1/
	page s/"self":\[/&1/
	page s/"allNs":/&1/
	EOF
}
