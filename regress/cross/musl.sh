# shellcheck shell=sh source=regress/cross/common.sh
# musl has no profil(2), so libmon supplies it.
. "$HERE/common.sh"

test_profil() {
	for flags in '' -static; do
		"$HOST_BUILD/bin/moncc" -L"$BUILD/lib" $flags "$HERE/../compat/profil.c"
		$RUN ./a.out >ticks
		measured "$(sed -n 1p ticks)" 8 40 ticks
		measured "$(sed -n 2p ticks)" 8 40 "the child's ticks"
		[ ! -e mon.out ] || fail "profil alone started a recording"
	done
}
