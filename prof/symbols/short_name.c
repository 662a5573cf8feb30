/*
 * Shortens what a demangler printed.  The name is copied from left to right,
 * less whatever is in brackets.  A space outside all brackets ends a return
 * type, so the copy starts afresh there; the parameters end the name.
 */
#include "symbols/short_name.h"

#include "symbols/copier.h"

#define ANONYMOUS "(anonymous namespace)"
#define CLONE " [clone "
#define MODULE_MARK "_MOD_"

/* The length of "operator" with its sign, if it has one; 0 if there is none. */
static size_t
operator_length(const struct copier *copier)
{
	static const char *const signs[] = {"()", "[]", "<=>",
	    "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "==", "!=", "&&",
	    "||", "++", "--",
	    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<", ">", "=", "!",
	    "&", "|", "+", "-", "*", "/", "%", "^", "~", ",", NULL};
	const size_t length = strlen("operator");

	if (*copier->at != 'o' || !begins(copier->at, "operator") ||
	    is_letter(previous(copier)) || is_letter(copier->at[length]))
		return 0;
	return length + length_of_prefix(copier->at + length, signs);
}

/* Steps past a pair of brackets and all inside it. */
static void
skip_pair(struct copier *copier, char opening, char closing)
{
	size_t depth = 0;

	do {
		if (*copier->at == '\0') {
			copier->has_failed = true;
			return;
		}
		depth += *copier->at == opening;
		depth -= *copier->at++ == closing;
	} while (depth > 0);
}

/*
 * Whether a "<" inside template arguments is a comparison, and opens no
 * bracket.  A demangler puts a comparison with ">" in parentheses, but not one
 * with "<", as in "enable_if<(N)<(8), void>".
 */
static bool
is_comparison(const struct copier *copier)
{
	static const char *const unnamed[] = {
	    "<lambda", "<unnamed", "<<lambda", "<<unnamed", NULL};
	const char *at = copier->at;

	/* gcc's debugging information has "tuple<<lambda()> >". */
	if (length_of_prefix(at, unnamed) > 0)
		return false;
	return previous(copier) == ')' || previous(copier) == '<' ||
	    at[1] == '<' || at[1] == '=' ||
	    (at - copier->start > 7 && begins(at - 7, "::value"));
}

static void
skip_template_arguments(struct copier *copier)
{
	copier->at++;
	for (size_t depth = 1; depth > 0 && !copier->has_failed;) {
		const size_t length = operator_length(copier);
		const char c = *copier->at;

		if (length > 0) {
			copier->at += length;
			depth += *copier->at == '<';
			copier->at += *copier->at == '<';
		} else if (c == '(') {
			skip_pair(copier, '(', ')');
		} else if (c == '\0') {
			copier->has_failed = true;
		} else {
			depth += c == '<' && !is_comparison(copier);
			depth -= c == '>' && previous(copier) != '-' &&
			    copier->at[1] != '=';
			copier->at++;
		}
	}
}

/* "operator new[]" or "operator char const*": all up to the parameters. */
static void
copy_operator_words(struct copier *copier)
{
	while (*copier->at != '\0' && !copier->has_failed) {
		if (*copier->at == '<')
			skip_template_arguments(copier);
		else if (begins(copier->at, "[abi:"))
			skip_pair(copier, '[', ']');
		else if (*copier->at != '(' || previous(copier) == ' ' ||
		    begins(copier->at, ANONYMOUS) ||
		    (copier->at - copier->start > 2 &&
			begins(copier->at - 2, "*)")))
			copy(copier, 1);
		else
			return;
	}
}

static void
copy_operator(struct copier *copier, size_t length)
{
	copy(copier, length);
	if (length == strlen("operator"))
		copy_operator_words(copier);
	else if (begins(copier->at, " <"))
		copier->at++;
}

/* "{lambda(int)#1}" keeps its number, which tells it from its neighbours. */
static void
copy_braces(struct copier *copier)
{
	while (*copier->at != '}' && !copier->has_failed) {
		if (*copier->at == '\0')
			copier->has_failed = true;
		else if (*copier->at == '(')
			skip_pair(copier, '(', ')');
		else if (*copier->at == '<')
			skip_template_arguments(copier);
		else
			copy(copier, 1);
	}
}

/* True if more of the name follows, as it does for a lambda in a function. */
static bool
skip_parameters(struct copier *copier)
{
	static const char *const qualifiers[] = {
	    " const", " volatile", " restrict", " &&", " &", NULL};

	skip_pair(copier, '(', ')');
	for (size_t length;
	     (length = length_of_prefix(copier->at, qualifiers)) > 0;)
		copier->at += length;
	return begins(copier->at, "::");
}

/* The name lies inside its return type in "void (*f<int>(int))(char)". */
static bool
is_in_return_type(const struct copier *copier)
{
	return strchr(" *&", *copier->at) != NULL ||
	    (*copier->at == '(' && copier->end == copier->name);
}

/* Deals with the next part of the name; false if it was the last. */
static bool
copy_part(struct copier *copier)
{
	const size_t length = operator_length(copier);
	const char *at = copier->at;

	if (length > 0) {
		copy_operator(copier, length);
	} else if (begins(at, ANONYMOUS)) {
		copy(copier, strlen(ANONYMOUS));
	} else if (begins(at, "decltype (") || begins(at, "decltype(")) {
		copier->at = strchr(at, '(');
		skip_pair(copier, '(', ')');
	} else if (begins(at, "[abi:")) {
		skip_pair(copier, '[', ']');
	} else if (*at == '\0' || begins(at, CLONE)) {
		return false;
	} else if (is_in_return_type(copier)) {
		copier->at++;
		copier->end = copier->name;
	} else if (*at == '(') {
		return skip_parameters(copier);
	} else if (*at == '<') {
		skip_template_arguments(copier);
	} else if (*at == '{') {
		copy_braces(copier);
	} else {
		copier->has_failed =
		    !is_letter(*at) && strchr(":~}.@", *at) == NULL;
		copy(copier, 1);
	}
	return true;
}

/* Also "@plt", which a demangler leaves at the end. */
static void
copy_suffixes(struct copier *copier)
{
	const char *suffix;

	while ((suffix = strstr(copier->at, CLONE)) != NULL) {
		copier->at = suffix + strlen(CLONE);
		copy(copier, strcspn(copier->at, "]"));
	}
	copier->at += strcspn(copier->at, "@");
	copy(copier, strlen(copier->at));
}

static const char *
shorten_cxx(const char *name, struct arena *arena)
{
	static const char *const titles[] = {"non-virtual thunk to ",
	    "virtual thunk to ", "covariant return thunk to ",
	    "TLS init function for ", "TLS wrapper function for ",
	    "transaction clone for ", "non-transaction clone for ",
	    "global constructors keyed to ", "global destructors keyed to ",
	    NULL};
	char *shorter = arena_allocate(arena, strlen(name) + 1, 1);
	struct copier copier = {name, name, shorter, shorter, false};

	copy(&copier, length_of_prefix(name, titles));
	copier.name = copier.end;
	while (!copier.has_failed && copy_part(&copier))
		continue;
	if (copier.has_failed || copier.end == copier.name)
		return name;
	copy_suffixes(&copier);
	*copier.end = '\0';
	return shorter;
}

/* Without its hashes, Rust is still known by "<T as U>::f" and by "f::<T>". */
static bool
is_rust(const char *name, const char *bracket)
{
	return find_rust_hash(name) != NULL ||
	    (bracket != NULL && *bracket == '<' &&
		(bracket == name || bracket[-1] == ':') &&
		strstr(name, "::") != NULL && !begins(bracket, "<lambda") &&
		!begins(bracket, "<unnamed"));
}

/* Go has a dot after its package, as in "p.(*T).f" and "p.F[chan<- int]". */
static bool
is_go(const char *name, const char *bracket)
{
	const char *dot = strchr(name, '.'), *scope = strstr(name, "::");

	if (begins(name, "go:(")) /* a method that the compiler wrote */
		return true;
	return dot != NULL && dot > name && dot < bracket &&
	    (scope == NULL || scope > dot);
}

const char *
short_name(const char *name, struct arena *arena)
{
	const char *bracket = strpbrk(name, "(<");
	const char *mark;

	if (is_rust(name, bracket))
		return shorten_rust(name, arena);
	if (bracket != NULL && *name != '<' && !is_go(name, bracket) &&
	    (bracket == name || bracket[-1] != ':' || *bracket != '<'))
		return shorten_cxx(name, arena);
	if (begins(name, "__") && (mark = strstr(name, MODULE_MARK)) != NULL &&
	    mark > name + 2 && mark[strlen(MODULE_MARK)] != '\0' &&
	    strcspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ==
		(size_t)(mark + 1 - name))
		return arena_printf(arena, "%.*s::%s", (int)(mark - name - 2),
		    name + 2, mark + strlen(MODULE_MARK));
	return name;
}
