# shellcheck shell=sh
# Every format that a release has written must open for ever, so the files here
# are never made again.  They are of regress/fuzz/seed.c on x86-64.
. "$TOP/regress/prof/made.sh"

# opens FILE SECONDS SECONDS-UNDER-WORK
opens() {
	exits 0 prof --graph --format=json --symbols="$HERE/${1%.*}.nm" "$HERE/$1"
	equal "$(total total_seconds)" "$2" "seconds in $1"
	table arcs caller callee calls seconds | grep ' work ' | sort >got
	same got <<-EOF
	main work 1 $3
	work work 3 0
	EOF
}

test_version_1() {
	opens version1/sampled.mon 0.018707704 0.012710927
	opens version1/timed.mon 0.105313928 0.105298609
}

test_version_1_of_the_live_file() {
	opens version1/sampled.live 0.018763683 0.01631957
	opens version1/timed.live 0.116642323 0.116147619
}
