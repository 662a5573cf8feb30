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
	contains err '-C demangles'
	exits 0 prof -C prog
	lacks err demangles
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
	need gfortran addr2line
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
