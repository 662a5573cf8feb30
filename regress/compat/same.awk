# Writes a random C program for same.sh: same.h, main.c and part0.c to part2.c.
#
#	awk -v seed=NUMBER [-v prologue=LINE] -f same.awk
#
# It prints some flags to build with.  The program prints a hash of all its
# values, then "calls NAME COUNT" for each function that cannot be inlined.
# A function calls only earlier ones, or itself to a fixed depth, so it ends.

# Each awk has a rand() of its own, and a seed must mean the same everywhere.
function random(limit) {
	state = state * 48271 % 2147483647
	return int(state / 16) % limit
}

function one_of(list,    items) {
	return items[1 + random(split(list, items, ","))]
}

function put(line) {
	print line >file
}

# Floating values are small whole numbers, so no result depends on rounding.
function value_of(type,    bits) {
	bits = "(h >> " random(40) ")"
	if (type == "pair")
		return "(pair){" bits ", h & 255}"
	if (type == "floats")
		return "(floats){" bits " & 255, h & 63, h & 7}"
	if (type == "big")
		return "(big){{h, 1, " bits ", 2, ~h}}"
	return "(" type ")(" bits (type ~ /float|double/ ? " & 1023)" : ")")
}

function mix(type, name) {
	if (type == "pair")
		return "MIX(" name ".n); MIX(" name ".x);"
	if (type == "floats")
		return "MIX(" name ".x); MIX(" name ".y); MIX(" name ".z);"
	if (type == "big")
		return "MIX(" name ".n[0]); MIX(" name ".n[2]); MIX(" name ".n[4]);"
	return "MIX(" name ");"
}

# An earlier function that this file can see, and that makes few enough calls.
# The first of each file is a leaf, which suits every caller.
function callee(kinds,    f) {
	do
		f = random(self)
	while (is_static[f] && part_of[f] != part || cost[f] > 100 ||
	    kind[f] !~ kinds)
	cost[self] += cost[f]
	return f
}

function call(f,    i, list, type) {
	for (i = 0; i < arity[f]; i++)
		list = list (i ? ", " : "") value_of(parameter[f, i])
	if (kind[f] == "varargs") {
		list = ""
		for (i = random(12); i > 0; i--)
			list = list ", " value_of("word") ", " value_of("double")
		list = gsub(/\(word\)/, "&", list) list
	}
	type = result[f]
	return "{ " type " r = " name[f] "(" list "); " mix(type, "r") " }"
}

# gcc's -fipa-ra keeps these in any register that the leaf does not use.
function write_busy(    i, words, doubles) {
	words = 8 + random(8)
	doubles = random(15)
	for (i = 0; i < words; i++)
		put("\tword w" i " = input + h * " (2 * i + 3) ";")
	for (i = 0; i < doubles; i++)
		put("\tdouble d" i " = (input + h + " i ") & 255;")
	put("\tfor (int i = 0; i < rounds; i++) {")
	for (i = 0; i < words; i++)
		put("\t\tw" i " += " (i % 4 ? "" : name[callee("leaf")]) \
		    "(w" (i + 1) % words ");")
	for (i = 0; i < doubles; i++)
		put("\t\td" i " += w" i % words " & 15;")
	put("\t}")
	for (i = 0; i < words; i++)
		put("\tMIX(w" i ");")
	for (i = 0; i < doubles; i++)
		put("\tMIX(d" i ");")
}

function write_varargs() {
	put("\tva_list list;\n\tva_start(list, a0);")
	put("\twhile (a0--) { MIX(va_arg(list, word)); MIX(va_arg(list, double)); }")
	put("\tva_end(list);")
}

function write_pointer(    i, list) {
	for (i = 0; i < 4; i++)
		list = list name[callee(UNARY)] ", "
	put("\tstatic word (*const table[])(word) = {" list "};")
	put("\tMIX(table[h % 4](h));\n\treturn table[h % 4](h);")
}

function write_switch(    i) {
	put("\tswitch (h % 9) {")
	for (i = 0; i < 8; i++)
		put("\tcase " i ": " call(callee(".")) (random(4) ? " break;" : ""))
	put("\t}")
}

# The volatile read keeps the recursion from becoming a loop.
function write_recursive() {
	put("\tif (a0 % 8) { word r = " name[self] "(a0 - 1); MIX(r + input); }")
	put("\t" call(callee(".")))
	cost[self] *= 8
}

# gcc keeps the caller's stack pointer in a register while it aligns the frame.
function write_aligned() {
	put("\t_Alignas(64) volatile word fixed[2] = {h, 1};")
	put("\tvolatile word varying[1 + h % 5];\n\tvarying[0] = h;")
	put("\t" call(callee(".")) "\n\tMIX(fixed[0] + varying[0]);")
}

function write_body(k) {
	if (k == "busy")
		write_busy()
	else if (k == "varargs")
		write_varargs()
	else if (k == "pointer")
		write_pointer()
	else if (k == "switch")
		write_switch()
	else if (k == "recursive")
		write_recursive()
	else if (k == "aligned")
		write_aligned()
	else if (k == "tail")
		put("\treturn " name[callee(UNARY)] "(h);")
	else if (k == "unlikely")
		put("\tif (__builtin_expect(h % 4 == 0, 0)) { " \
		    call(callee("leaf|cold")) " MIX(rare(h)); }")
	else if (k != "leaf")
		put("\t" call(callee(".")))
	if (k != "tail" && k != "pointer")
		put("\treturn " (k == "wide" ? value_of(result[self]) : "h") ";")
}

function write_function(k,    i, list, head, wide) {
	kind[self] = k
	name[self] = k "_" self
	part_of[self] = part
	cost[self] = 1
	is_static[self] = k == "leaf" || random(2)
	is_counted[self] = k == "leaf" || random(5)
	wide = k == "wide" || k == "aligned"
	result[self] = k == "wide" ? one_of(TYPES) : "word"
	arity[self] = wide ? 1 + random(20) : 1
	for (i = 0; i < arity[self]; i++) {
		parameter[self, i] = wide ? one_of(TYPES) : "word"
		if (k == "varargs")
			parameter[self, i] = "int"
		list = list (i ? ", " : "") parameter[self, i] " a" i
	}
	head = result[self] " " name[self] "(" list (k == "varargs" ? ", ...)" : ")")
	if (!is_static[self])
		print head ";" >"same.h"
	put((is_static[self] ? "static " : "") (k == "cold" ? "COLD " : "") \
	    (is_counted[self] ? "NOINLINE " : "") head "\n{")
	put("\tword h = " random(1000) ";\n\tcalls[" self "]++;")
	for (i = 0; i < arity[self]; i++)
		put("\t" mix(parameter[self, i], "a" i))
	write_body(k)
	put("}")
	self++
}

# Every part has each kind of function, and a few more by chance.
function write_part(    first, i, count, kinds) {
	file = "part" part ".c"
	first = self
	put(prologue "\n#include \"same.h\"")
	count = split("leaf,leaf," KINDS "," one_of(KINDS) ",wide,busy", kinds, ",")
	for (i = 1; i <= count; i++)
		write_function(kinds[i])
	put("word part" part "(word h)\n{")
	for (i = first; i < self; i++)
		put("\t" call(i))
	put("\treturn h;\n}")
}

function write_header() {
	file = "same.h"
	put("#include <stdarg.h>")
	put("#define NOINLINE __attribute__((noinline))")
	put("#define COLD __attribute__((cold))")
	put("#define MIX(x) (h = (h ^ h >> 29) * 1099511628211u + (word)(x))")
	put("typedef unsigned long long word;")
	put("typedef struct { word n; double x; } pair;")
	put("typedef struct { float x, y, z; } floats;")
	put("typedef struct { word n[5]; } big;")
	put("extern volatile word input;\nextern int rounds;")
	put("extern unsigned long calls[];")
	put("COLD word rare(word);\nword part0(word), part1(word), part2(word);")
}

function write_main(    f) {
	file = "main.c"
	put("#include <stdio.h>\n#include \"same.h\"")
	put("volatile word input = " random(1000) ";\nint rounds = 3;")
	put("unsigned long calls[" self "];")
	put("word rare(word h) { return h / 3; }")
	put("int main(void)\n{\n\tword h = input;")
	put("\tfor (int i = 0; i < 20; i++)")
	put("\t\tprintf(\"%llx\\n\", h = part2(part1(part0(h))));")
	for (f = 0; f < self; f++)
		if (is_counted[f])
			put("\tprintf(\"calls " name[f] " %lu\\n\", calls[" f "]);")
	put("\treturn 0;\n}")
}

BEGIN {
	TYPES = "word,int,unsigned char,float,double,long double,pair,floats,big"
	KINDS = "busy,wide,varargs,cold,unlikely,tail,recursive,pointer," \
	    "switch,aligned"
	UNARY = "leaf|busy|cold|unlikely|tail|recursive|pointer|switch"
	state = seed * 7919 + 1
	self = 0
	write_header()
	for (part = 0; part < 3; part++)
		write_part()
	write_main()
	print one_of(",-g"), one_of(",-fPIC,-fno-pie -no-pie"),
	    one_of(",,-fno-omit-frame-pointer,-fstack-protector-all,-fno-plt")
}
