#include "treat.h"

#include <string.h>

#include "format/remarks.h"

static const char *const *const hooks = LIST("mcount", "_mcount", "__mcount",
    ".mcount", "__fentry__", "__gnu_mcount_nc", "__cyg_profile_func_enter");

static struct words
undefined_among(const struct elf_object *object, const char *const *names)
{
	struct elf_symbol symbol;
	struct words found = {0};

	for (size_t i = 0; symbol_at(object, i, &symbol); i++)
		if (symbol.entry.section == MON_SHN_UNDEF &&
		    in_list(symbol.entry.name, names))
			ADD(&found, symbol.entry.name);
	return found;
}

static void
weaken(struct elf_object *object, const struct words *names)
{
	struct elf_symbol symbol;

	for (size_t i = 0; symbol_at(object, i, &symbol); i++)
		if (symbol.section != NULL &&
		    symbol.entry.binding != MON_STB_LOCAL &&
		    in_list(symbol.entry.name, names->at))
			weaken_symbol(object, i);
}

/* Linkers and strip keep these strings. */
static void
add_comment(struct elf_object *object, const char *text)
{
	struct section *section = section_named(object, ".comment");

	if (section == NULL)
		section = add_section(object,
		    (struct mon_elf_section){.name = ".comment",
			.type = MON_SHT_PROGBITS,
			.flags = SHF_MERGE | SHF_STRINGS,
			.alignment = 1,
			.entry_size = 1});
	memcpy(extend(section, strlen(text) + 1), text, strlen(text));
}

void
treat_object(const char *path, const struct treatment *treatment)
{
	struct elf_object object;

	if (!load_object(&object, path) ||
	    (treatment->needs_hooks &&
		undefined_among(&object, hooks).count == 0))
		return;
	if (treatment->orders)
		order_functions(&object, treatment);
	if (treatment->drops_lines)
		drop_lines(&object);
	if (treatment->lacks_hooks && object.elf.is_wide)
		supply_hooks(&object);
	if (treatment->has_hooks_first && object.elf.is_wide)
		prepare_pads(&object, treatment->has_room);
	weaken(&object, &treatment->weak);
	for (unsigned remark = MON_REMARK_FIRST; remark <= MON_REMARK_LAST;
	     remark *= 2)
		if ((treatment->remarks & remark) != 0)
			add_comment(&object, mon_remark_text(remark));
	save_object(&object);
}

struct words
undefined_in(const char *path, const char *const *names)
{
	struct elf_object object;

	return names != NULL && load_object(&object, path) ?
	    undefined_among(&object, names) :
	    (struct words){0};
}

bool
is_defined_in(const char *path, const char *name)
{
	struct elf_object object;
	struct elf_symbol symbol;

	if (!load_object(&object, path))
		return false;
	for (size_t i = 0; symbol_at(&object, i, &symbol); i++)
		if (symbol.section != NULL &&
		    strcmp(symbol.entry.name, name) == 0)
			return true;
	return false;
}

bool
has_stray_code(const char *path)
{
	struct elf_object object;
	const struct section *shared;

	return load_object(&object, path) &&
	    (shared = section_named(&object, ".text")) != NULL &&
	    shared->bytes.size > 0 &&
	    first_lines(&object)[shared - object.sections].line != 0;
}
