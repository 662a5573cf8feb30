# shellcheck shell=sh disable=SC2154 # the recipes set program and counted
# Real packages, each built by its own build system and put through its own
# tests.  The recipe packages/NAME.sh, for Debian's source package NAME, has:
#
#	prepare		what to do once after unpacking, if anything
#	build		its stdout is not compared, since it shows the commands
#	check		runs the tests
#	verdicts	a filter for their output, if that varies between runs
#	program		one of the programs that the tests run
#	counted		a function of the package's library that it calls

read_recipe() {
	[ -f "$HERE/packages/$1.sh" ] || fail "no recipe for $1"
	# shellcheck disable=SC2317 # the defaults
	{
		prepare() { :; }
		verdicts() { cat; }
	}
	# shellcheck source=/dev/null
	. "$HERE/packages/$1.sh"
}

unpack_package() {
	apt-get source --download-only "$1" && dpkg-source -x ./*.dsc tree &&
	    (cd tree && prepare)
}

packages_fetch() {
	need dpkg-source autoreconf automake libtoolize cmake
	for package in ${1:-$(packages_cases)}; do
		read_recipe "$package"
		fetch "$package" unpack_package "$package"
	done
}

packages_cases() {
	for recipe in ${PACKAGES:-"$HERE"/packages/*.sh}; do
		basename "$recipe" .sh
	done
}

# cmake_build OPTION ...: into the folder "out".
cmake_build() {
	cmake -S . -B out -DCMAKE_BUILD_TYPE=None "$@" && make -C out
}

# What configure finds out about the compiler must be the same too.
build_package() {
	cd tree && (build) >../build.log || return
	find . -name '*config.h' | sort | xargs -r grep '^#define' /dev/null
	true
}

check_package() {
	mkdir profiles && PROFDIR=$PWD/profiles && export PROFDIR && cd tree ||
	    return
	(check) >../check.log 2>&1
	check_status=$?
	verdicts <../check.log | grep -a . || fail "error: the tests print nothing"
	return $check_status
}

packages_observe() {
	# shellcheck disable=SC2153 # FLAGS is no misspelling
	CFLAGS=$FLAGS CXXFLAGS=$FLAGS
	export CFLAGS CXXFLAGS
	read_recipe "$1"
	cp -Rp "$SOURCES/$1" tree &&
	    step build build_package && step check check_package
}

packages_was_profiled() {
	read_recipe "$1"
	for profile in profiles/*."${program##*/}"; do
		[ "$(calls main "tree/$program" "$profile")" -eq 1 ] &&
		    [ "$(calls "$counted" "tree/$program" "$profile")" -gt 0 ] &&
		    return
	done
	fail "no profile of $program shows one call of main and any of $counted"
}
