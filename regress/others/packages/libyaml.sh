# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# cmake, with a shared library.

program=out/test-reader counted=yaml_parser_update_buffer

build() {
	cmake_build -DBUILD_SHARED_LIBS=ON
}

check() {
	out/test-version && out/test-reader || return
	for file in examples/*.yaml; do
		out/run-emitter "$file" && out/run-dumper "$file" || return
	done
}
