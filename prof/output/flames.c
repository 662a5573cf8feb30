#include "output/flames.h"

#include <string.h>

#include "base/prefix.h"
#include "symbols/short_name.h"

/* A toolchain may be installed anywhere, so these may be anywhere in a path. */
static bool
is_system_source(const char *path)
{
	static const char *const folders[] = {"/usr/include/",
	    "/usr/local/include/", "/include/c++/", "/lib/gcc/", "/lib64/gcc/",
	    "/lib/clang/", "/lib64/clang/", "mingw32/include/",
	    "/mingw-w64/include/", "/rustc/", "/rust/deps/",
	    "/rustlib/src/rust/"};

	for (size_t i = 0; path != NULL && i < COUNT_OF(folders); i++)
		if (strstr(path, folders[i]) != NULL)
			return true;
	return false;
}

/* Rust's older symbols are like those of C++, but end with a hash. */
static bool
has_rust_hash(const char *symbol)
{
	for (const char *at = symbol; (at = strstr(at, "17h")) != NULL; at++)
		if (strspn(at + 3, "0123456789abcdef") == 16 && at[19] == 'E')
			return true;
	return false;
}

/* The first crate that a symbol of Rust names, or NULL for another language. */
static const char *
crate_of(const char *symbol)
{
	const char *at = symbol;

	/* In the v0 mangling it is C, perhaps a hash s..._, and the name. */
	while (begins(symbol, "_R") && (at = strchr(at, 'C')) != NULL) {
		if (*++at == 's')
			at += strcspn(at, "_");
		at += *at == '_';
		if (*at >= '1' && *at <= '9')
			return at;
	}
	if (!begins(symbol, "_ZN") || !has_rust_hash(symbol))
		return NULL;
	/* <usize as core::fmt::Debug> is _$LT$usize$u20$as$u20$core..fmt... */
	symbol += strlen("_ZN");
	if (!begins(symbol + strspn(symbol, "0123456789"), "_$LT$") ||
	    (at = strstr(symbol, "..")) == NULL)
		return symbol;
	while (at[-1] != '$')
		at--;
	return at;
}

/* Whether a function's outermost scope is a standard library's. */
static bool
has_standard_name(const struct function *function)
{
	static const char *const crates[] = {"4core", "5alloc", "3std",
	    "9hashbrown", "7___rustc", "core..", "alloc..", "std..",
	    "hashbrown..", NULL};
	static const char *const scopes[] = {
	    "std::", "__gnu_cxx::", "__cxxabiv1::", NULL};
	/* St is std::, and Sa to Ss are short for some of its classes. */
	static const char *const mangled_scopes[] = {"St", "Sa", "Sb", "Sd",
	    "Si", "So", "Ss", "9__gnu_cxx", "10__cxxabiv1", NULL};
	const char *raw = function->raw_name, *crate = crate_of(raw);
	struct arena memory = {0};
	bool is_standard;

	if (crate != NULL)
		return length_of_prefix(crate, crates) > 0;
	/* Before the scope come marks of nesting, and qualifiers like const. */
	if (begins(raw, "_Z"))
		return length_of_prefix(
			   raw + strspn(raw, "_ZNVKRO"), mangled_scopes) > 0;
	is_standard = length_of_prefix(short_name(raw, &memory), scopes) > 0;
	arena_free(&memory);
	return is_standard;
}

enum origin_of_code
origin_of_code(const struct report *report, const struct function *function)
{
	if (function->kind == NO_CODE)
		return IN_NOTHING;
	if (function->kind == HOOK_CODE || function->is_runtime)
		return IN_PROFILER;
	return !report->own_images[function->image] || function->is_stub ||
		is_system_source(function->file) ||
		is_system_source(function->source_file) ||
		has_standard_name(function) ?
	    IN_LIBRARY :
	    IN_PROGRAM;
}

uint32_t
identity_of(
    const struct report *report, const struct report *side, uint32_t function)
{
	return report->base == NULL ? function : side->frames->pairs[function];
}

bool
is_minor_change(
    const struct report *report, const struct report *side, uint32_t function)
{
	const struct diff *diff = &report->diff;

	return diff->count < diff->selected_count &&
	    diff->pair_changes[identity_of(report, side, function)] >=
	    diff->count;
}

const char *
stem_of(const struct function *function, struct arena *arena)
{
	static const char *const suffixes[] = {".constprop.", ".isra.",
	    ".part.", ".cold", ".lto_priv.", ".llvm.", "._omp_fn.", "@"};
	const char *name;
	size_t length;

	if (function->kind == NO_CODE || function->kind == UNNAMED_CODE)
		return function->name;
	name = short_name(function->name, arena);
	length = strlen(name);
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		const char *suffix = strstr(name, suffixes[i]);

		if (suffix != NULL && suffix > name &&
		    (size_t)(suffix - name) < length)
			length = (size_t)(suffix - name);
	}
	return name[length] == '\0' ?
	    name :
	    arena_printf(arena, "%.*s", (int)length, name);
}
