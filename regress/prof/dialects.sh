# shellcheck shell=sh
# The letters and columns of System V, BSD and the Seventh Edition.
. "$TOP/regress/prof/made.sh"

old_run() {
	printf '%s\n' '00000100 T _main' '00000110 T _a_long_name' \
	    '00000120 t _hidden' '00000130 T mcount' '00000140 T _unused' \
	    '00000150 T _after' '00000160 D _data' >listing
	pack le32 w0x100 w0x150 w5 w0x108 c1 w0x118 c20 w0x128 c7 w0x158 c1 \
	    w0 c0 h0 h200 h100 h100 h0 >mon.out
}

test_sysv() {
	old_run
	exits 0 prof --symbols=listing --dialect=sysv
	same out <<-EOF
	 %Time Seconds Cumsecs  #Calls   msec/call  Name
	  75.0    3.00    3.00      20    150.0     _a_long_name
	  25.0    1.00    4.00      21     47.6     mcount
	   0.0    0.00    4.00       1      0.      _main
	EOF
	equal "$(names -gzn --symbols=listing --dialect=sysv)" \
	    "_a_long_name _hidden _main _unused mcount"
}

test_bsd() {
	old_run
	PROFDIALECT=bsd
	export PROFDIALECT
	exits 0 prof --symbols=listing
	same out <<-EOF
	 %time  cumsecs  #call  ms/call  name
	  75.0     3.00     20   150.00  _a_long_name
	  25.0     4.00                  mcount
	   0.0     4.00      1     0.00  _after
	   0.0     4.00      1     0.00  _main
	EOF
	equal "$(names -a -n --symbols=listing)" \
	    "_a_long_name _hidden _after _main mcount"
	equal "$(names -l -n -z --symbols=listing)" \
	    "_main _a_long_name mcount _unused _after"
	exits 0 prof -q --symbols=listing
	contains err '-q is ignored'
	equal "$(names -n --symbols=listing --dialect=sysv)" \
	    "_a_long_name _main mcount"
}

test_bsd_sum() {
	old_run
	exits 0 prof --dialect=bsd -s --symbols=listing mon.out mon.out
	contains out ' 40 .* _a_long_name$'
	exits 0 prof --dialect=bsd -s --symbols=listing mon.sum mon.out
	rows --symbols=listing mon.sum >got
	contains got '^_hidden 21 3$'
}

test_v7() {
	old_run
	exits 0 prof --symbols=listing -a --dialect=v7
	same out <<-EOF
	    name %time  cumsecs  #call  ms/call
	_a_long_  50.0     2.00    20  100.00
	 _hidden  25.0     3.00     7  142.86
	  mcount  25.0     4.00
	   _main   0.0     4.00     1    0.00
	 _unused   0.0     4.00
	  _after   0.0     4.00     1    0.00
	EOF
}

test_wide_counts_stay_apart() {
	old_run
	pack le32 w0x100 w0x150 w1 w0x108 c123456789 h100 z8 >mon.out
	for dialect in sysv bsd v7; do
		exits 0 prof --symbols=listing --dialect=$dialect
		contains out ' 1\.00 123456789 '
	done
}

test_no_time_accumulated() {
	old_run
	pack le32 w0x100 w0x150 w1 w0x108 c1 z10 >mon.out
	for dialect in bsd v7; do
		exits 0 prof --symbols=listing --dialect=$dialect
		contains out _main
		equal "$(cat err)" "No time accumulated"
	done
}

# Prints a plot(5) stream, a command to a line.
commands() {
	od -An -v -tu1 "$1" | tr -s ' ' '\n' | awk 'NF { byte[n++] = $1 }
	END {
		split("s 4 l 4 m 2 p 2 n 2", list)
		for (i = 1; i in list; i += 2)
			numbers[list[i]] = list[i + 1]
		for (at = 0; at < n;) {
			line = letter = sprintf("%c", byte[at++] + 0)
			for (i = 0; i < numbers[letter] + 0; i++) {
				value = byte[at] + 256 * byte[at + 1]
				line = line " " (value > 32767 ? value - 65536 : value)
				at += 2
			}
			while (letter == "t" && at < n && byte[at++] != 10)
				line = line sprintf("%c", byte[at - 1] + 0)
			print line
		}
	}'
}

test_plot() {
	old_run
	exits 0 prof --symbols=listing --dialect=bsd -v
	commands out >all
	equal "$(head -n 2 all | tr '\n' ';')" "e;s -2048 -2048 2048 2048;"
	sed 1,15d all >got
	same got <<-EOF
	l 0 2040 0 1224
	l 0 1224 -1000 408
	l 0 816 -2000 816
	l -1000 408 -1500 -408
	l 0 0 -1000 0
	l -1500 -408 -2000 -1224
	l 0 -816 -1000 -816
	l -2000 -1224 -2000 -2040
	l 0 2040 50 2040
	l 0 2040 50 2040
	m 80 2050
	tmain
	l 0 1224 50 1224
	l 500 1224 550 1224
	m 580 1234
	ta_long_name
	l 0 -408 50 -408
	l 1000 -408 1050 -408
	m 1080 -398
	tmcount
	p 0 -2040
	EOF
	exits 0 prof --symbols=listing --dialect=v7 -v -20 -60
	commands out | grep -E '^(p|t)' >got
	same got <<-EOF
	p 80 2050
	talongname
	p 580 -2030
	tmcount
	p 0 -2040
	EOF
}

test_plotutils_reads_the_plot() {
	need plot
	usual_run
	exits 0 prof --dialect=bsd -v prog
	plot -T svg -l <out >picture 2>err
	quiet
	contains picture '>heavy<'
}
