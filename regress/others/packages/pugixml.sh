# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# C++ with templates and exceptions, and tests that constructors register.

program=out/pugixml-check counted=pugi::xml_document::load_string

build() {
	cmake_build -DPUGIXML_BUILD_TESTS=ON
}

check() {
	out/pugixml-check
}
