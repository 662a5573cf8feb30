# shellcheck shell=sh
# Made-up programs and profiles, on which prof's arithmetic is exact.

# A sanitizer's finding must not pass for a refusal.
ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
export ASAN_OPTIONS UBSAN_OPTIONS

# Turns lines of "global|weak|static NAME SIZE", "alias BINDING NAME SIZE",
# "unsized NAME SIZE", "label NAME", "gap SIZE" and "file NAME" into assembly.
assembly() {
	awk 'BEGIN { print ".section .note.GNU-stack,\"\",%progbits\n.text" }
	function begin(binding, name) {
		if (binding != "static")
			print "." binding " " name
		print ".type " name ", %function\n" name ":"
	}
	$1 ~ /^(global|weak|static)$/ {
		begin($1, $2)
		print ".size " $2 ", " $3 "\n.skip " $3
	}
	$1 == "alias" { begin($2, $3); print ".size " $3 ", " $4 }
	$1 == "unsized" { begin("global", $2); print ".skip " $3 }
	$1 == "label" { print $2 ":" }
	$1 == "size" { print ".size " $2 ", " $3 }
	$1 == "gap" { print ".skip " $2 }
	$1 == "file" { print ".file \"" $2 "\"" }'
}

# link_image FILE HEX-ID SOURCE ...: an ELF file whose code begins at 0x10000.
link_image() {
	link_output=$1 link_id=$2
	shift 2
	$CC -nostdlib -shared -Wl,--section-start=.text=0x10000 \
	    -Wl,--build-id="0x$link_id" -o "$link_output" "$@"
}

# image FILE HEX-ID: the same, from lines for assembly().
image() {
	assembly >image.s
	link_image "$1" "$2" image.s
}

# The program that most cases use:
#
#	10000 main   10100 heavy   10200 hidden   10300 light
#	10400 (no symbol)          10500 never    10600 (the end)
usual_program() {
	once prog make_usual_program
}

make_usual_program() {
	image prog 11111111 <<-EOF
	file prog.c
	global main 256
	global heavy 256
	static hidden 256
	global light 256
	gap 256
	global never 256
	EOF
}

# raw_profile FILE: from the lines that make_profile.c describes.
raw_profile() {
	# shellcheck disable=SC2086 # CC may hold several words
	[ -x make_profile ] || once make_profile $CC -I"$TOP/libmon" \
	    -o make_profile "$TOP/regress/prof/make_profile.c" \
	    "$TOP"/libmon/format/*.c
	$RUN ./make_profile >"$1"
}

# profile FILE: the same, after the lines for the usual program and a thread.
profile() {
	{
		echo "shape 8 0 1 0x10000 0x10600"
		echo "image $PWD/prog 11111111 1"
		echo "thread 100 1 prog"
		cat
	} | raw_profile "$1"
}

# The usual program, and in mon.out 10 seconds of it.
usual_run() {
	usual_program
	profile mon.out <<-EOF
	fact cpu_ns 10000000000
	arc 0 0 0 1 0x10008 1
	arc 0 1 0x10020 1 0x10108 2
	arc 0 1 0x10030 1 0x10108 1
	arc 0 1 0x10120 1 0x10208 40
	arc 0 1 0x10120 1 0x10308 100000
	return 0 0 1 0x10020 0 0
	pc 1 0 1 0x10110 1000 4000000
	pc 1 0 1 0x101ff 500 2000000
	pc 0 0 1 0x10200 625 2500000
	pc 0 0 1 0x10310 250 1000000
	hook 4 0 0 0 125 500000
	EOF
}

# The same numbers from every awk: Park and Miller's generator.
# shellcheck disable=SC2034 # for the cases
RANDOM_NUMBERS='function below(n) {
	state = (state ? state : seed * 7919 + 1) * 16807 % 2147483647
	return int(state / 8) % n
}'

# capped COMMAND ...: in 500 MB of address space.
capped() {
	# shellcheck disable=SC3045 # every sh has -v
	(ulimit -v 500000 && "$@")
}

need_capped_prof() {
	case $PROF in *qemu*) skip "an emulator takes much of the 500 MB" ;; esac
	capped prof --version >/dev/null 2>&1 ||
	    skip "a sanitized prof cannot run in 500 MB"
}

# pack LAYOUT FIELD ...: see pack.c.
pack() {
	# shellcheck disable=SC2086 # CC may hold several words
	[ -x packer ] || once packer $CC -o packer "$TOP/regress/prof/pack.c"
	$RUN ./packer "$@"
}

# poke FILE OFFSET BYTE
poke() {
	pack le32 "b$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# rows ARGUMENT ...: "NAME CALLS SECONDS" for each function, sorted by name.
rows() {
	exits 0 prof --format=json "$@"
	sed -n '/"threads"/q
	    s/.*{"name": "\([^"]*\)".*"calls": \([0-9]*\), "self_seconds": \([0-9.]*\).*/\1 \2 \3/p' \
	    out | sed 's/0*$//; s/\.$//' | sort
}

# table ARRAY FIELD ...: those fields of each object in an array of the JSON
# report in the file out, sorted.  "-" stands for one that is absent or empty.
table() {
	table_array=$1
	shift
	awk -v array="  \"$table_array\": [" -v fields="$*" '
	    BEGIN { count = split(fields, field) }
	    $0 == array { inside = 1; next }
	    /^  \]/ { inside = 0 }
	    inside {
		for (i = 1; i <= count; i++) {
			at = index($0, "\"" field[i] "\": ")
			value = at ? substr($0, at + length(field[i]) + 4) : ""
			if (sub(/^"/, "", value))
				sub(/"[,}].*/, "", value)
			else if (sub(/[,}].*/, "", value) && value ~ /\./)
				sub(/\.?0*$/, "", value)
			printf "%s%s", value == "" ? "-" : value,
			    i < count ? " " : "\n"
		}
	    }' out | sort
}

# has_table ARRAY FIELD ...: table() gives what is on standard input.
has_table() {
	table "$@" >got
	same got
}

# total FIELD: of the JSON report in the file out.
total() {
	sed -n "s/^  \"$1\": \\([^,]*\\),\$/\\1/p" out |
	    sed '/\./s/0*$//; s/\.$//'
}

# same FILE: it holds just what is on standard input.
same() {
	diff - "$1" >differences || fail "$1 differs:" "$(cat differences)"
}

# has_rows ARGUMENT ...: rows() gives what is on standard input.
has_rows() {
	rows "$@" </dev/null >got
	same got
}

# names ARGUMENT ...: the last column of the report, on one line.
names() {
	exits 0 prof "$@"
	awk 'NR > 1 { printf "%s%s", (NR > 2 ? " " : ""), $NF }' out
}

quiet() {
	[ ! -s err ] || fail "unexpected advice:" "$(cat err)"
}
