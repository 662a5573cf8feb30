/* The input is an object, which moncc treats in every way that it can. */
#include "format/remarks.h"
#include "moncc/object/treat.h"
#include "moncc_memory.h"

void
take_input(const uint8_t *data, size_t size)
{
	struct treatment treatment = {.orders = true,
	    .drops_lines = true,
	    .source =
		size % 16 == 0 ? "# 1 \"seed.c\"\nf g \".text.g\"\n" : NULL,
	    .has_hooks_first = true,
	    .has_room = true,
	    .lacks_hooks = true,
	    .remarks = MON_REMARK_EVERY_CALL};

	ADD(&treatment.weak, "f");
	treat_object(file_with(data, size), &treatment);
}
