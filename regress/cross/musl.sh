# shellcheck shell=sh source=regress/cross/common.sh
# musl has no profil(2), so libmon supplies it.
. "$HERE/common.sh"

test_profil() {
	for flags in '' -static; do
		"$HOST_BUILD/bin/moncc" -L"$BUILD/lib" $flags "$HERE/../compat/profil.c"
		$RUN ./a.out >ticks
		while read -r ticks; do
			measured "$ticks" 8 40 ticks
		done <ticks
		[ ! -e mon.out ] || fail "profil alone started a recording"
	done
}
