# shellcheck shell=sh
# Files that V7, 4.3BSD and System V code wrote, and the reports that it gave.
. "$TOP/regress/prof/made.sh"

# use CASE: copies its files here.
use() {
	need_shared "reference/$1"
	rm -f ./*.nm ./prof* ./mon.*
	cp "$SHARED/reference/$1"/* .
	chmod u+w ./*
	[ ! -f symbols-sizes.nm ] || mv symbols-sizes.nm symbols.nm
	case $1 in
	v7*) dialect=v7 ;;
	bsd*) dialect=bsd ;;
	*) dialect=sysv ;;
	esac
}

all_cases() {
	need_shared reference
	(cd "$SHARED/reference" && echo "$1"*/) | tr -d /
}

counts() {
	rows --symbols=symbols.nm "$@" |
	    awk '$2 > 0 { sub(/^_/, "", $1); printf "%s %s ", $1, $2 }'
}

test_counts_equal_the_ground_truth() {
	need_shared reference
	for name in $(all_cases ''); do
		use "$name"
		case $name in
		bsd43-sum) continue ;;
		*-basic)
			truth='fib 177 heavy 3 hidden 7 leaf 100000 light 1000 '
			truth="${truth}main 1 medium 40 "
			;;
		*-zero) truth='main 1 one 1 two 2 ' ;;
		v7-range* | *-nop | v7-1988* | svr1-1988) truth= ;;
		bsd43-range* | *-explicit) truth='after 4 before 2 inone 5 intwo 20 ' ;;
		*-range*) truth='after 4 before 2 inone 5 intwo 20 main 1 ' ;;
		*-overflow) truth='fa 1 fb 1 ' ;;
		bsd43-1988) truth='AnotherRoutine 1 StartRoutine 1 ' ;;
		*-1988*) truth='AnotherRoutine 1 StartRoutine 1 main 1 ' ;;
		*-many)
			truth=$(awk -v n="${name%%-*}" 'BEGIN {
				for (i = 0; i < (n == "v7" ? 299 : 700); i++)
					printf "f%03d %d ", i, i % 5 + 1
				printf "main 1 %s", n == "v7" ? "" : "spin 1 " }')
			;;
		esac
		equal "$(counts)" "$truth" "$name"
		[ ! -f mon.save ] || equal "$(counts mon.save)" "$truth" "$name"
	done
}

# Rows as "NAME|ADDRESS|CALLS|WIDTH PERCENT", cut out by the real columns.
cut_rows() {
	awk -v dialect="$dialect" -v with_address="$2" '
	/[Nn]ame/ && /%[Tt]ime/ { print "heading|" $0; next }
	{
		row = $0
		address = ""
		if (with_address) {
			match(row, /^ *[0-9a-f]+ /)
			address = substr(row, 1, RLENGTH)
			row = substr(row, RLENGTH + 1)
		}
		if (dialect == "v7")
			split("1 8 9 24 6", at)
		else if (dialect == "bsd")
			split("34 99 1 16 7", at)
		else
			split("45 99 1 23 8", at)
		name = substr(row, at[1], at[2])
		print name "|" address "|" substr(row, at[4], at[5]) "|" \
		    length(row) "\t" substr(row, at[3], 6)
	}' "$1" | sort
}

# like_the_real REPORT POINTS: in all but order, and time within so many points.
like_the_real() {
	letters=$(echo "${1%.txt}" | sed 's/^prof//; s/-/ -/g')
	# shellcheck disable=SC2086 # several words
	exits 0 prof --dialect=$dialect --symbols=symbols.nm $letters
	case $letters in *-[ox]*) address=1 ;; *) address=0 ;; esac
	cut_rows "$1" $address >real
	cut_rows out $address >ours
	awk -F '\t' -v points="$2" '
	NR == FNR { real[$1] = $2; next }
	!($1 in real) { if ($1 !~ /\| *\|[0-9]+$/ || $2 > points) print "extra: " $0 }
	$1 in real && ($2 - real[$1] > points || real[$1] - $2 > points) {
		print "time: " $0 ", not " real[$1]
	}
	{ delete real[$1] }
	END {
		for (row in real)
			if (row !~ /\| *\|[0-9]+$/ || real[row] > points)
				print "missing: " row
	}' real ours >differences
	[ ! -s differences ] || fail "$name/$1:" "$(head differences)"
}

# Under -a, V7 and BSD give functions' counts to labels; those are left out.
test_reports_are_like_the_real_ones_slow() {
	need_shared reference
	compared=0
	for name in $(all_cases ''); do
		use "$name"
		case $name in
		*-range | *-busy | v7-many) points=101 ;;
		*-coarse | *-overflow) points=3.1 ;;
		*) points=0.25 ;;
		esac
		for report in prof.txt prof-[a-z].txt prof-[a-z]-*.txt; do
			case $dialect:$report in
			v7:prof-a* | bsd:prof-a* | *mon*) continue ;;
			esac
			[ -s "$report" ] || continue
			# The real prof garbled the end of this one.
			[ "$name/$report" != svr4_32-many/prof-x.txt ] || continue
			like_the_real "$report" $points
			compared=$((compared + 1))
		done
	done
	between $compared 200 1000 "reports compared"
}

# Where no two rows tie and nothing was rounded, not a byte differs.
test_reports_that_are_identical() {
	for name in svr4_32-range-fit svr4_64-range-fit svr4_64-basic; do
		use $name
		for letters in -a -n; do
			exits 0 prof --dialect=sysv --symbols=symbols.nm $letters
			same out <prof$letters.txt
		done
	done
	for name in bsd43-range-fit bsd43-zero bsd43-1988; do
		use $name
		for letters in '' -l -n -z; do
			exits 0 prof --dialect=bsd --symbols=symbols.nm $letters
			same out <prof$letters.txt
		done
	done
	same err <prof.err
}

test_summaries() {
	need_shared reference
	for name in $(all_cases svr4); do
		use "$name"
		case $name in *-nop) continue ;; esac
		exits 0 prof --dialect=sysv --symbols=symbols.nm -s
		grep -E 'used|scale' err >got
		grep -E 'used|scale' prof-s.err | same got
	done
}

test_statics_keep_their_own_counts() {
	for name in v7-basic bsd43-basic; do
		use $name
		exits 0 prof --dialect=$dialect --symbols=symbols.nm -a
		contains out ' 3 .*_heavy|_heavy.* 3 '
		contains out ' 7 .*_hidden|_hidden.* 7 '
		lacks out '~|eprol|\.o'
	done
}

seconds() {
	rows --symbols=symbols.nm | awk -v name="$1" '$1 ~ name { print $3 }'
}

# The work of inone and intwo is as 2 to 1.
test_large_histograms_are_read_rightly() {
	for name in v7-range bsd43-range svr4_64-range; do
		use $name
		between "$(echo "$(seconds inone) $(seconds intwo)" |
		    awk '{ print $1 / $2 }')" 1.3 2.7 "$name"
	done
	for name in svr4_32-1988-busy:0.47 svr4_64-1988-busy:0.15; do
		use ${name%:*}
		equal "$(seconds Another) $(seconds Start)" "${name#*:} 0"
	done
}

test_only_the_overrun_file_is_distrusted() {
	need_shared reference
	for name in $(all_cases ''); do
		use "$name"
		[ "$name" != bsd43-sum ] || continue
		exits 0 prof --symbols=symbols.nm
		lacks err 'another build|no static|guesses| -p'
		! grep -q 'cannot be trusted' err || echo "$name"
	done >distrusted
	equal "$(cat distrusted)" v7-many
}

# Each system's programs are built alike, so only their layouts differ.
test_the_listing_of_another_case_is_noticed() {
	for system in v7 bsd43 svr4_32 svr4_64; do
		for pair in basic:zero zero:basic basic:range-fit; do
			use "$system-${pair%:*}"
			prof --symbols="$SHARED/reference/$system-${pair#*:}/symbols.nm" \
			    >out 2>err || :
			contains err 'another (program or )?build'
		done
	done
}

test_bsd_sum() {
	use bsd43-sum
	twice='fib 354 heavy 6 leaf 200000 light 2000 main 2 medium 80 '
	equal "$(counts mon.sum)" "$twice"
	equal "$(counts -l mon.1 mon.2)" "$twice"
	real=$(total total_seconds)
	mv mon.sum real.sum
	exits 0 prof --dialect=bsd -s --symbols=symbols.nm mon.1 mon.2
	equal "$(counts -l mon.sum) $(total total_seconds)" "$twice $real"
	equal "$(counts -l real.sum mon.1 | cut -d ' ' -f 1-4)" "fib 531 heavy 9"
}
