# The HTML report's markup, style and script become arrays in one C file.
# Arrays, because ISO C promises only 4095 bytes for a string.

# Each module comes after those that it imports, so that they can be joined
# into one by dropping the imports and the word "export".
PAGE_MODULES = $(patsubst %,prof/page/%.js,data words names dom address state \
	clock stacks figures search boxes colours paint flame list table \
	detail source header controls layout keys main)
PAGE_C = $(O)/prof/page.c
PROF_OBJECTS += $(PAGE_C:.c=.o)

# $(call c_array,NAME) turns standard input into an array that ends with a 0.
c_array = { echo 'const unsigned char $(1)[] = {' && \
	od -A n -v -t u1 | sed 's/[0-9][0-9]*/&,/g' && echo '0};'; }

$(PAGE_C): prof/page/page.html prof/page/page.css $(PAGE_MODULES) \
    prof/page/rules.mk
	@mkdir -p $(@D)
	echo '#include "page/page.h"' >$@
	$(call c_array,page_markup) <prof/page/page.html >>$@
	$(call c_array,page_style) <prof/page/page.css >>$@
	LC_ALL=C sed -e '/^import {$$/,/;$$/d' -e '/^import /d' \
	    -e 's/^export //' $(PAGE_MODULES) | \
	    $(call c_array,page_script) >>$@

$(PAGE_C:.c=.o): $(PAGE_C)
	$(CC) $(BASE_CFLAGS) -Iprof $(CPPFLAGS) $(CFLAGS) -c -o $@ $(PAGE_C)
