/* The input is preprocessed source, which moncc searches and amends. */
#include <stdlib.h>
#include <string.h>

#include "moncc/amend.h"
#include "moncc_memory.h"

void
take_input(const uint8_t *data, size_t size)
{
	const char *text = copy((const char *)data, size);
	const struct words names = inline_names(text);
	const char *amended = define_inlines(
	    spare_tail_callers(spare_naked_functions(text)), &names);

	returns_to_text(amended);
	if (strlen(amended) < strlen(text))
		abort();
}
