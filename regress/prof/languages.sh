# shellcheck shell=sh source=regress/prof/made.sh
# Names from C++ and Fortran, and statics that share one.
. "$HERE/made.sh"

mangled_run() {
	need c++filt
	image prog 11111111 <<-EOF
	global main 256
	global _ZN5shapeD0Ev 256
	global _ZN5shapeD1Ev 256
	global _Z4sortISt6vectorIiSaIiEEEvT_.cold 256
	EOF
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10120 1 0x10208 2
	arc 0 1 0x10030 1 0x10308 3
	EOF
}

test_demangling() {
	mangled_run
	exits 0 prof prog
	contains out _ZN5shapeD0Ev
	contains out 'Name  \(-C demangles\)$'
	exits 0 prof -C prog
	sed 's/.*  //' out >got
	same got <<-EOF
	Name
	void sort<std::vector<int, std::allocator<int> > >(std::vector<int, std::allocator<int> >) [clone .cold]
	shape::~shape() (0x10200)
	shape::~shape() (0x10100)
	EOF
	exits 0 prof -C --graph --only='shape::*' prog
	contains out ' 2/2 +shape::~shape\(\) \(0x10100\) \['
}

test_without_the_demangler() {
	mangled_run
	mkdir bin
	printf '#!/bin/sh\nexit 1\n' >bin/c++filt
	chmod +x bin/c++filt
	PATH=$PWD/bin:$PATH
	exits 0 prof -C prog
	contains out _ZN5shapeD0Ev
	contains err 'prog: names stay mangled: c\+\+filt failed'
}

test_statics_of_one_name_stay_apart() {
	printf 'file a.c\nglobal main 256\nstatic helper 256\n' | assembly >a.s
	printf 'file b.c\nstatic helper 256\n' | assembly >b.s
	link_image prog 11111111 a.s b.s
	profile mon.out <<-EOF
	arc 0 1 0x10020 1 0x10108 1
	arc 0 1 0x10120 1 0x10208 2
	return 0 0 1 0x10120 0 0
	pc 1 0 1 0x10210 100 1000000
	EOF
	for options in --graph --diff=mon.out --format=folded --format=svg \
	    --format=dot --format=callgrind --format=pprof; do
		exits 0 prof $options prog
		contains out 'helper \(a\.c\)'
		contains out 'helper \(b\.c\)'
	done
	exits 0 prof --graph --format=json prog
	table arcs caller_address callee_address calls >got
	contains got '^0x10100 0x10200 2$'
}

test_fortran() {
	need gfortran
	cat >prog.f90 <<-EOF
	module sums
	contains
	  subroutine add(total, i)
	    integer :: total, i
	    total = total + i
	  end subroutine
	end module
	program counting
	  use sums
	  integer :: total = 0, i
	  do i = 1, 1000
	    call add(total, i)
	  end do
	  print *, total
	end program
	EOF
	MONCC=gfortran "$BUILD/bin/moncc" -p -g -o prog prog.f90
	equal "$(./prog | xargs)" 500500
	exits 0 prof --graph --lines --format=json prog
	table arcs caller line callee calls >got
	contains got '^MAIN__ 12 __sums_MOD_add 1000$'
}

# Overloads, instances of a template, and a function of a Fortran module.
namesakes_run() {
	need c++filt
	image prog 11111111 <<-EOF
	global _ZN3app4loadEi 256
	global _ZN3app4loadEv 256
	global _ZN3app5parseISt6vectorIiSaIiEEEEiRKT_ 256
	global _ZN3app5parseIdEEvRKT_ 256
	global _ZN3mapixEi 256
	global __m_MOD_f 256
	global _ZN3mapixEd 256
	EOF
	for n in 0 1 2 3 4 5; do
		echo "arc 0 0 0 1 0x10${n}08 $((9 - n))"
	done | profile mon.out
}

test_short_names_keep_namesakes_apart() {
	namesakes_run
	exits 0 prof --names=short -h prog
	sed 's/.*  //' out >got
	same got <<-EOF
	app::load (int)
	app::load (void)
	app::parse (vector)
	app::parse (double)
	map::operator[]
	m::f
	EOF
	exits 0 prof --format=dot prog
	contains out '"app::load \(int\)'
	exits 0 prof --format=dot --names=raw prog
	contains out '"_ZN3app4loadEi'
	exits 0 prof --names=short --format=json --top=1 prog
	has_table functions name short_name <<-EOF
	_ZN3app4loadEi app::load
	EOF
	exits 2 prof --names=long prog
}

test_names_are_short_only_on_a_terminal() {
	need script
	namesakes_run
	script -qec "$PROF prog" /dev/null </dev/null >terminal ||
	    skip "script cannot make a terminal"
	contains terminal ' m::f'
	script -qec "$PROF --dialect=sysv prog; $PROF --output=file prog" \
	    /dev/null </dev/null >terminal
	contains terminal ' __m_MOD_f'
	contains file ' __m_MOD_f'
	exits 0 prof prog
	contains out ' __m_MOD_f'
}

test_patterns_match_every_form_of_a_name() {
	namesakes_run
	for style in raw full short; do
		for pattern in _ZN3mapixEi 'map::op*(int)' 'map::operator[]'; do
			exits 0 prof -h --names=$style --only="$pattern" prog
			equal "$(awk '{ print $4 }' out)" 5 "$style, $pattern"
		done
	done
	equal "$(names --hide='app::*' --hide=m::f prog)" _ZN3mapixEi
}

test_bytes_that_are_not_text_are_escaped() {
	printf '10000 T a\377\033\302\233\303\251\n10600 T etext\n' >listing
	echo 'pc 0 0 1 0x10010 100 1000000' | profile mon.out
	for options in --format=text --graph --lines --diff=mon.out --format=csv \
	    --format=folded --format=callgrind --format=dot --format=svg; do
		exits 0 prof --symbols=listing "$options"
		tr -s '\134' <out >got
		contains got "$(printf 'a.xff.x1b.xc2.x9b\303\251')"
	done
	exits 0 prof --symbols=listing --format=json
	contains out 'a\\u00ff\\u001b\\u009b'
}
