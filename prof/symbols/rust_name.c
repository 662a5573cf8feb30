/*
 * Shortens what c++filt prints for Rust.  The older mangling ends each name
 * with a hash, and v0 puts one after each crate:
 *
 *	<demo::Grid<T> as core::fmt::Display>::fmt::h626a8c17dea2eb69
 *	<demo[1ba8404c]::Grid<u8> as core[c1f1a4ba]::fmt::Display>::fmt
 *
 * Both become <demo::Grid as Display>::fmt.
 */
#include "symbols/copier.h"
#include "symbols/short_name.h"

#define HEX_DIGITS "0123456789abcdef"

enum {
	HASH_DIGITS = 16,
	DEEPEST = 32 /* of types within types */
};

/* The length of the hash, of either kind, that is at this place; or 0. */
static size_t
hash_length(const char *start, const char *at)
{
	size_t digits;

	if (*at == '[' && at > start && is_letter(at[-1])) {
		digits = strspn(at + 1, HEX_DIGITS);
		return begins(at + 1 + digits, "]::") ? digits + 2 : 0;
	}
	return at > start && begins(at, "::h") &&
		strspn(at + 3, HEX_DIGITS) == HASH_DIGITS &&
		strchr(".@", at[3 + HASH_DIGITS]) != NULL ?
	    3 + HASH_DIGITS :
	    0;
}

const char *
find_rust_hash(const char *name)
{
	for (const char *at = name; (at = strpbrk(at, ":[")) != NULL; at++)
		if (hash_length(name, at) > 0)
			return at;
	return NULL;
}

static bool
is_closing(const struct copier *copier)
{
	return *copier->at == '>' && previous(copier) != '-';
}

static void
skip_arguments(struct copier *copier)
{
	size_t depth = 0;

	do {
		if (*copier->at == '\0') {
			copier->has_failed = true;
			return;
		}
		depth += *copier->at == '<';
		depth -= is_closing(copier);
		copier->at++;
	} while (depth > 0);
}

/* Leaves only the last part of the path that was copied from this place on. */
static void
drop_scopes(struct copier *copier, char *path)
{
	const char *last = copier->end;

	while (last > path && last[-1] != ':')
		last--;
	memmove(path, last, (size_t)(copier->end - last));
	copier->end -= last - path;
}

static void copy_path(struct copier *copier, int depth);

/* "<Type as Trait>", "<impl Trait for Type>", or either without a trait. */
static void
copy_implementation(struct copier *copier, int depth)
{
	char *opening = copier->end, *first;

	copy(copier, begins(copier->at, "<impl ") ? strlen("<impl ") : 1);
	first = copier->end;
	copy_path(copier, depth + 1);
	if (begins(copier->at, " for ")) {
		drop_scopes(copier, first);
		copy(copier, strlen(" for "));
		copy_path(copier, depth + 1);
	} else if (begins(copier->at, " as ")) {
		char *trait;

		copy(copier, strlen(" as "));
		trait = copier->end;
		copy_path(copier, depth + 1);
		drop_scopes(copier, trait);
	} else if (first == opening + 1 && *copier->at == '>' &&
	    first < copier->end && isalpha((unsigned char)*first) &&
	    memchr(first, ' ', (size_t)(copier->end - first)) == NULL) {
		/* v0's <a::Type>::f, which the source writes as a::Type::f. */
		memmove(opening, first, (size_t)(copier->end-- - first));
		copier->at++;
		return;
	}
	if (*copier->at == '>')
		copy(copier, 1);
	else
		copier->has_failed = true;
}

/* Stops at the end of the name or, inside brackets, of a type or a trait. */
static void
copy_path(struct copier *copier, int depth)
{
	copier->has_failed |= depth > DEEPEST;
	while (!copier->has_failed && *copier->at != '\0' &&
	    !is_closing(copier) && !begins(copier->at, " as ") &&
	    !begins(copier->at, " for ")) {
		const char *at = copier->at;
		const size_t hash = hash_length(copier->start, at);

		if (hash > 0) {
			copier->at += hash;
		} else if (begins(at, "::<") && !begins(at, "::<impl ")) {
			copier->at += strlen("::");
			skip_arguments(copier);
		} else if (*at == '<' &&
		    (is_letter(previous(copier)) || previous(copier) == '}')) {
			skip_arguments(copier);
		} else if (*at == '<') {
			copy_implementation(copier, depth);
		} else if (begins(at, "{{") || begins(at, "}}")) {
			copy(copier, 1);
			copier->at++;
		} else {
			copy(copier, 1);
		}
	}
}

const char *
shorten_rust(const char *name, struct arena *arena)
{
	char *shorter = arena_allocate(arena, strlen(name) + 1, 1);
	struct copier copier = {name, name, shorter, shorter, false};

	copy_path(&copier, 0);
	*copier.end = '\0';
	return copier.has_failed || *copier.at != '\0' || *shorter == '\0' ?
	    name :
	    shorter;
}
