# shellcheck shell=sh disable=SC2034 # packages.sh reads the variables
# C++11 with the standard library, and exceptions out of a shared library.

program=out/bin/jsoncpp_test counted=Json::Value::asString

build() {
	cmake_build -DBUILD_STATIC_LIBS=OFF -DBUILD_OBJECT_LIBS=OFF \
	    -DJSONCPP_WITH_POST_BUILD_UNITTEST=OFF
}

check() {
	out/bin/jsoncpp_test
}
