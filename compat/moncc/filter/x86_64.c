/*
 * Writes the pads of libmon/format/pads.h, for x86-64.  They are mostly given
 * as bytes, which suits either syntax and leaves the assembler no choice of
 * size.  But each begins with an instruction, since that is where the GNU
 * assembler starts the line that a .loc has announced.
 */
#include <string.h>

#include "pads.h"

/* Conventions of clang's under which a caller may keep a value in %r10. */
static const char *const *const unusual_conventions =
    LIST("preserve_most", "preserve_all", "preserve_none", "regcall",
	"no_caller_saved_registers", "swiftcall");

/* What holds for the whole file. */
struct style {
	bool is_clang;
	bool is_intel;	 /* its syntax */
	bool is_unusual; /* any function may have such a convention */
};

static const char *
bytes(const char *code)
{
	char *text =
	    resize(NULL, sizeof("\t.byte\t") + strlen(code) * strlen("255,"));
	char *end = text + sprintf(text, "\t.byte\t");

	for (; *code != '\0'; code++)
		end += sprintf(
		    end, "%d%c", (unsigned char)*code, code[1] ? ',' : '\n');
	return text;
}

/* What a call instruction calls; gcc may put the label "1:" before it. */
static const char *
call_operand(const struct line *line)
{
	const char *text = line->text, *operand;

	if (line->from_user)
		return NULL;
	if (starts_with_any(text, LIST("1:")))
		text += strlen("1:");
	operand = operands_of(text, "call");
	return operand != NULL ? operand : operands_of(text, "callq");
}

/* Not the calls that linkers rewrite together with the code before them. */
static bool
is_direct_call(const struct line *line)
{
	const char *operand = call_operand(line);

	if (operand == NULL || strstr(operand, "__tls_get_addr") != NULL)
		return false;
	/* In Intel's syntax, gcc 16 puts names in quotes. */
	return strstr(operand, "@GOTPCREL") != NULL || *operand == '"' ||
	    (is_word_character(*operand) && strchr(operand, '[') == NULL);
}

static struct line *
find_hook(const struct assembly *assembly, const struct function *function)
{
	for (size_t i = function->first; i < function->end; i++) {
		const char *operand = call_operand(&assembly->lines[i]);

		if (operand != NULL)
			return strstr(operand, "__fentry__") != NULL ?
			    &assembly->lines[i] :
			    NULL;
	}
	return NULL;
}

static bool
has_directive(const struct assembly *assembly, const struct function *function,
    const char *directive, const char *operands)
{
	for (size_t i = function->first; i < function->end; i++) {
		const char *found =
		    operands_of(assembly->lines[i].text, directive);

		if (found != NULL && starts_with_any(found, LIST(operands)))
			return true;
	}
	return false;
}

/* A GNU C nested function gets its parent's frame in %r10; gcc pushes that. */
static bool
is_nested(const struct line *hook)
{
	return strstr(hook[-1].text, "push") != NULL &&
	    strstr(hook[-1].text, "r10") != NULL &&
	    strstr(hook[1].text, "pop") != NULL;
}

/*
 * For a function that needs %r10 or %r11: no pad, and both are saved.  The
 * hook finds a copy of the return address where it expects the original.
 */
static void
shield_hook(struct line *hook, struct style style, bool has_cfi)
{
	const char *first = style.is_intel ? "\tpush\tr11\n" : "\tpush\t%r11\n";
	const char *pushed = has_cfi ? "\t.cfi_adjust_cfa_offset 8\n" : "";
	const char *popped = has_cfi ? "\t.cfi_adjust_cfa_offset -8\n" : "";

	if (is_nested(hook))
		hook[-1].text = hook[1].text = "";
	hook->text =
	    JOIN(first, pushed, bytes("\x41\x52"), pushed,   /* push %r10 */
		bytes("\xff\x74\x24\x10"), pushed,	     /* push 16(%rsp) */
		hook->text, "\n", bytes("\x41\x5b"), popped, /* pop %r11 */
		bytes("\x41\x5a"), popped,		     /* pop %r10 */
		bytes("\x41\x5b"), popped);		     /* pop %r11 */
}

/* Until the link fills it in, a pad jumps to the hook and then past itself. */
static void
pad_hook(struct line *hook, struct style style)
{
	/* clang starts lines at data too, and has no "." in Intel's syntax. */
	const char *jump = style.is_clang ?
	    formatted("\t.byte\t0xeb,%d\n", MON_PAD_HOOK - 2) :
	    formatted("\tjmp\t.+%d\n", MON_PAD_HOOK);
	const char *before =
	    formatted("%s\t.fill\t%d,1,0xcc\n", jump, MON_PAD_HOOK - 2);
	const char *after = JOIN("\n", bytes(MON_PAD_CALLEE_CODE), "\t.long\t",
	    TABLE_LABEL, "-.-4\n",
	    formatted("\t.fill\t%d,1,0xcc\n", MON_PAD_DIRECT - MON_PAD_GUARDED),
	    bytes("\x4c\x8b\x15"), "\t.long\t", SLOT_SYMBOL, "-.-4\n",
	    bytes(MON_PAD_COUNTING_CODE));

	/* A call through the GOT is a byte longer than a direct one. */
	hook->text = JOIN(before, strstr(hook->text, "@GOT") ? "" : "\tnop\n",
	    hook->text, after);
}

/* Only the source shows that a caller may keep values in %r10 and %r11. */
static bool
may_be_unusual(struct assembly *assembly)
{
	const unsigned tasks = assembly->plan->tasks;
	const char *const *signs =
	    tasks & FILTER_CLANG ? unusual_conventions : LIST("optimize");

	if ((tasks & (FILTER_CLANG | FILTER_OLD_GCC)) == 0)
		return false;
	if (preprocessed_source(assembly) == NULL)
		return true;
	for (; *signs != NULL; signs++)
		if (strstr(assembly->source, *signs) != NULL)
			return true;
	return false;
}

/* Returns the number of pads that it adds. */
static size_t
pad_function(const struct assembly *assembly, const struct function *function,
    struct style style)
{
	const char *site_pad = style.is_intel ?
	    "\tnop\tDWORD PTR [rax" MON_PAD_SITE_MARK "]\n" :
	    "\tnopl\t" MON_PAD_SITE_MARK "(%rax)\n";
	struct line *hook = find_hook(assembly, function), *line = hook;
	size_t count = 0;

	if (hook == NULL)
		return 0;
	while (++line < &assembly->lines[function->end])
		if ((assembly->plan->tasks & FILTER_NO_SITES) == 0 &&
		    is_direct_call(line)) {
			line->text = JOIN(site_pad, line->text);
			count++;
		}
	if (style.is_unusual || is_nested(hook) ||
	    has_directive(assembly, function, ".cfi_offset", "11,")) {
		shield_hook(hook, style,
		    has_directive(assembly, function, ".cfi_startproc", ""));
		return count;
	}
	pad_hook(hook, style);
	return count + 1;
}

size_t
add_x86_64_pads(struct assembly *assembly)
{
	struct style style = {
	    .is_clang = (assembly->plan->tasks & FILTER_CLANG) != 0,
	    .is_unusual =
		assembly->function_count > 0 && may_be_unusual(assembly)};
	size_t count = 0;

	for (size_t i = 0; i < assembly->line_count; i++)
		style.is_intel |= !assembly->lines[i].from_user &&
		    operands_of(assembly->lines[i].text, ".intel_syntax") !=
			NULL;
	for (size_t i = 0; i < assembly->function_count; i++)
		count += pad_function(assembly, &assembly->functions[i], style);
	return count;
}
