# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# libtool, callbacks, and tests that leave by longjmp.

program=expat/tests/runtests counted=XML_ParseBuffer

prepare() {
	cd expat && ./buildconf.sh
}

build() {
	cd expat && ./configure --without-docbook --without-examples \
	    --disable-static && make && make -C tests runtests runtestspp
}

check() {
	cd expat/tests && ./runtests -v && ./runtestspp -v
}
