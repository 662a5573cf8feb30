/* Takes symbols from the output of nm, of whatever system. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/prefix.h"
#include "symbols/nm_line.h"
#include "symbols/object.h"
#include "system/system.h"

enum {
	LINES_TO_TELL_FORM = 1000,
	PDP11_ADDRESS_WIDTH = 6
};

struct lister {
	struct object *object;
	enum nm_form form;
	unsigned radix;	 /* 16, unless the numbers are too long for that */
	char *free_name; /* names are copied here, one after another */
	uint64_t *data;	 /* addresses that are not code */
	size_t data_count;
	bool has_main, has_underscored_main;
	bool has_local, has_thumb_code;
};

/* Moves *text past the line and its end. */
static struct span
take_line(const char **text)
{
	const struct span line = {*text, strcspn(*text, "\r\n")};

	*text += line.length;
	*text += **text == '\r';
	*text += **text == '\n';
	return line;
}

/*
 * Finds the listing's form by a vote of its first lines.  One line may be
 * ambiguous: "add T face" is valid in both the BSD and the POSIX form.
 */
static enum nm_form
tell_form(const char *text)
{
	size_t votes[NM_FORMS] = {0};
	enum nm_form best = NM_BSD;

	for (size_t voters = 0; *text != '\0' && voters < LINES_TO_TELL_FORM;) {
		const struct span line = take_line(&text);

		for (enum nm_form form = NM_BSD; form < NM_FORMS; form++) {
			struct nm_line parsed;

			if (!parse_nm_line(line, form, 16, &parsed) ||
			    !parsed.has_address)
				continue;
			voters++;
			if (++votes[form] > votes[best])
				best = form;
		}
	}
	return best;
}

/* 64-bit addresses in decimal or octal, as on HP-UX, may pass 16 digits. */
static unsigned
tell_radix(const char *text, enum nm_form form)
{
	size_t count = 0, too_long = 0;
	unsigned least = 0;

	while (*text != '\0' && count < LINES_TO_TELL_FORM) {
		struct nm_line parsed;

		if (!parse_nm_line(take_line(&text), form, 16, &parsed) ||
		    !parsed.has_address)
			continue;
		count++;
		too_long += parsed.is_too_long;
		if (parsed.least_radix > least)
			least = parsed.least_radix;
	}
	if (too_long == 0 || least > 10)
		return 16;
	return least > 8 ? 10 : 8;
}

/* Names of files and sections, and the labels of compilers and start-up. */
static bool
is_no_function(const char *name, bool is_local)
{
	static const char *const patterns[] = {"*.o", "~*", "eprol", ".text*",
	    "gcc*_compiled.", "*__gnu_compiled_*", "$PIC$*", "L$*"};

	if (!is_local || strncmp(name, "M.", 2) == 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (glob_matches(patterns[i], name))
			return true;
	return name[0] == 'L' && name[1] != '\0' &&
	    name[1 + strspn(name + 1, "0123456789")] == '\0';
}

/* Copies a name, without a version suffix such as "@GLIBC_2.2". */
static const char *
keep_name(struct lister *lister, struct span name)
{
	char *copy = memcpy(lister->free_name, name.text, name.length);

	lister->free_name += name.length + 1;
	if (name.length > 0)
		copy[1 + strcspn(copy + 1, "@")] = '\0';
	return copy;
}

static void
take_symbol(struct lister *lister, const struct nm_line *line)
{
	struct object *object = lister->object;
	const char *name = keep_name(lister, line->name);
	struct symbol symbol = {.name = name,
	    .address = line->address,
	    .size = line->size,
	    .binding = line->letter == 'T' ? GLOBAL : WEAK};

	note_name(object, name);
	if (!line->has_address)
		return;
	if (line->least_radix > object->least_radix)
		object->least_radix = line->least_radix;
	if (line->letter != 'U')
		note_landmark(object, name, line->address);
	lister->has_local |= strchr("tdbraf", line->letter) != NULL;
	lister->has_thumb_code |= name[0] == '$' && name[1] == 't' &&
	    (name[2] == '\0' || name[2] == '.');
	if (strchr("DdBbR", line->letter) != NULL) {
		lister->data = make_room(
		    lister->data, lister->data_count, sizeof(*lister->data));
		lister->data[lister->data_count++] = line->address;
	}
	if (line->letter == 't')
		symbol.binding = LOCAL;
	if (strchr("TtWi", line->letter) == NULL ||
	    is_no_function(name, symbol.binding == LOCAL))
		return;
	lister->has_main |= strcmp(name, "main") == 0;
	lister->has_underscored_main |= strcmp(name, "_main") == 0;
	if (line->is_usually_decimal)
		object->usual_radix = 10;
	else if (lister->form == NM_BSD &&
	    line->address_width == PDP11_ADDRESS_WIDTH)
		object->usual_radix = 8;
	add_symbol(object, symbol);
}

/*
 * Takes every symbol, and warns of lines that are not one.  Title lines before
 * the first symbol, and "file.o:" headings, draw no warning.
 */
static void
take_symbols(struct lister *lister, const char *text, struct advice *advice)
{
	size_t skipped = 0, first_skipped = 0;

	for (size_t number = 1; *text != '\0'; number++) {
		const struct span line = trim(take_line(&text));
		struct nm_line parsed;

		if (line.length == 0)
			continue;
		if (parse_nm_line(line, lister->form, lister->radix, &parsed) &&
		    !parsed.is_too_long)
			take_symbol(lister, &parsed);
		else if (lister->object->names_seen > 0 &&
		    line.text[line.length - 1] != ':' && skipped++ == 0)
			first_skipped = number;
	}
	if (skipped > 0 && lister->object->symbol_count > 0)
		advise(advice,
		    "%s:%zu: not a symbol as nm prints one, and left out; such "
		    "lines in all: %zu",
		    lister->object->path, first_skipped, skipped);
}

/*
 * Finds the bounds of the code, which ends at the first data symbol after the
 * last function.  Weak symbols may be data, so they do not extend it.
 */
static void
find_bounds(struct lister *lister)
{
	struct object *object = lister->object;
	uint64_t last = 0;

	object->code_low = object->code_high = UINT64_MAX;
	for (size_t i = 0; i < object->symbol_count; i++) {
		const struct symbol *symbol = &object->symbols[i];

		if (symbol->address < object->code_low)
			object->code_low = symbol->address;
		if (symbol->binding != WEAK && symbol->address > last)
			last = symbol->address;
	}
	for (size_t i = 0; i < lister->data_count; i++)
		if (last < lister->data[i] &&
		    lister->data[i] < object->code_high)
			object->code_high = lister->data[i];
}

/*
 * Where the compiler puts an underscore before C's names, a local name without
 * one is an assembler's label, and is dropped.  The lowest, such as "start", is
 * kept, since no function before it could take its code.
 */
static void
drop_labels(struct lister *lister)
{
	struct object *object = lister->object;
	const bool underscored =
	    lister->has_underscored_main && !lister->has_main;
	size_t kept = 0;

	for (size_t i = 0; i < object->symbol_count; i++) {
		struct symbol symbol = object->symbols[i];

		/* An nm that is not for ARM leaves Thumb's low bit set. */
		if (lister->has_thumb_code)
			symbol.address &= ~UINT64_C(1);
		symbol.limit = object->code_high;
		symbol.is_label = underscored && symbol.name[0] != '_';
		if (symbol.address < symbol.limit &&
		    (!symbol.is_label || symbol.binding != LOCAL ||
			symbol.address == object->code_low ||
			strncmp(symbol.name, "M.", 2) == 0))
			object->symbols[kept++] = symbol;
	}
	object->symbol_count = kept;
}

bool
parse_listing(const char *path, struct mon_bytes contents, struct arena *arena,
    struct object *object, struct advice *advice, struct refusal *why)
{
	const char *text = (const char *)contents.data;
	struct lister lister = {.object = object};

	*object = (struct object){
	    .path = path, .debug_path = path, .usual_radix = 16};
	if (strlen(text) != contents.size)
		return refuse(why,
		    "%s: not plain text; --symbols takes the output of "
		    "nm, in ASCII or UTF-8",
		    path);
	text += length_of_byte_order_mark(text);
	lister.form = tell_form(text);
	lister.radix = tell_radix(text, lister.form);
	lister.free_name = arena_allocate(arena, contents.size + 1, 1);
	take_symbols(&lister, text, advice);
	find_bounds(&lister);
	drop_labels(&lister);
	free(lister.data);
	if (lister.radix != 16) /* so settle_radix() must not convert */
		object->least_radix = 16;
	/*
	 * Start-up code always has local names.  So a listing of a whole
	 * program that has none was made with nm -g.
	 */
	object->lacks_statics = !lister.has_local &&
	    (object->traits != 0 || object->starts.count > 0);
	if (object->symbol_count > 0)
		return true;
	free(object->symbols);
	object->symbols = NULL;
	return refuse(why,
	    "%s: lists no function; --symbols takes the output of nm "
	    "for a program that is not stripped",
	    path);
}

bool
read_listing(const char *path, struct arena *arena, struct object *object,
    struct advice *advice, struct refusal *why)
{
	struct mon_bytes contents = {0};
	bool read;

	if (strcmp(path, "-") == 0) {
		path = "standard input";
		read = read_stream(stdin, path, SYMBOLS_LIMIT, &contents, why);
	} else {
		read = read_file(path, SYMBOLS_LIMIT, &contents, why);
	}
	read =
	    read && parse_listing(path, contents, arena, object, advice, why);

	free(contents.data);
	return read;
}

bool
read_through_nm(const char *path, struct arena *arena, struct object *object,
    struct advice *advice, struct refusal *why)
{
	/* nm would take a leading - for an option, and @ for a file of them. */
	const char *operand = arena_printf(
	    arena, "%s%s", *path == '-' || *path == '@' ? "./" : "", path);
	const char *const arguments[] = {"nm", operand, NULL};
	struct mon_bytes contents = {0};
	FILE *output = open_temporary();
	bool read;

	if (output == NULL)
		return refuse(why,
		    "%s: no temporary file for the output of nm: %s", path,
		    strerror(errno));
	read = run_tool(arguments, NULL, output) &&
	    read_stream(output, path, SYMBOLS_LIMIT, &contents, why) &&
	    parse_listing(path, contents, arena, object, advice, why);
	fclose(output);
	free(contents.data);
	return read ||
	    refuse(why,
		"%s: not an ELF program, and nm finds no symbols in it; give "
		"the output of its own system's nm with --symbols",
		path);
}
