# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# C++ with virtual functions, from a plain Makefile.

program=xmltest counted=tinyxml2::XMLDocument::Clear

build() {
	mkdir -p resources/out && make CXXFLAGS="$CXXFLAGS" xmltest
}

check() {
	./xmltest
}

# One line is a time.
verdicts() {
	grep -av 'milli-seconds'
}
