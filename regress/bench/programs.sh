# shellcheck shell=sh disable=SC2154,SC2034 # measure and real.sh share variables
# The time that profiling adds to real programs, with its spread.  Where the code
# lands moves a program's time by several percent, so each round links it anew.

# shellcheck source=regress/bench/real.sh
. "$HERE/real.sh"

# play_round KIND ...: adds each one's time, over the plain build's, to ratios.
play_round() {
	build_variants "$compiler"
	case " $* " in *' floor '*) build_floors ;; esac
	case " $* " in *' own '*)
		objects_of "$name" gcc-libmon moncc -p
		link_objects "$stem-own" link_without_imports
		;;
	esac
	case " $* " in *' release '*)
		variant "$stem-release" "$compiler-release" "$release_tree/obj/bin/moncc" -p
		;;
	esac
	for kind; do
		shift
		set -- "$@" -- "$kind" "$input" "$stem-$kind" "$script"
	done
	measure -t 1 plain "$input" "$stem-plain" "$script" "$@"
	sed 's/=.*_ratio=/ /' measured >>ratios
	rm -f mon.out*
}

# added KIND WORDS: shows the mean and its 95% margin; sets "mean" in percent.
added() {
	awk -v kind="$1" '$1 == kind { n++; sum += $2; squares += $2 * $2 }
	    END {
		variance = n > 1 ? (squares - sum * sum / n) / (n - 1) : 0
		printf "%f %.1f\n", 100 * (sum / n - 1), 200 * sqrt(variance / n)
	    }' ratios >summary
	read -r mean margin <summary
	show "$label: $2" "$mean" "%  give or take $margin"
}

peer=release our_sum=0 peer_sum=0 compared=0
have_release || peer=
for name in $PROGRAMS; do
	prepare || continue
	for compiler in $COMPILERS; do
		have "$compiler" || continue
		label="$name, $compiler"
		case $compiler-$name in
		gcc-lua | gcc-sqlite | gcc-dash) set -- libmon gprof hook own sampled floor $peer ;;
		gcc-*) set -- libmon gprof ;;
		*) set -- libmon ;;
		esac
		: >ratios
		for layout in $(seq "$ROUNDS"); do
			play_round "$@"
		done
		added libmon 'moncc -p adds'
		ours=$mean
		target "$label: moncc -p adds" "$ours" 5 %
		[ $# -gt 1 ] || continue
		added gprof 'gcc -pg adds'
		target "$label: moncc -p / gcc -pg" "$ours / $mean" 1/10
		[ $# -gt 2 ] || continue
		added hook 'with --hook-only it adds'
		added own 'without the calls of libraries it adds'
		target "$label: points for the calls of libraries" "$ours - $mean" 4 ' '
		added sampled 'sampling alone adds'
		added floor 'the least that counting can add, with that'
		[ -n "$peer" ] || continue
		added release "the release $RELEASE adds"
		our_sum=$(calc "$our_sum + $ours") peer_sum=$(calc "$peer_sum + $mean")
		compared=$((compared + 1))
	done
done
[ $compared -eq 0 ] || target "the mean of $compared, over the release's" \
    "$our_sum / $peer_sum" 1
