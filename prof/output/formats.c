#include <string.h>

#include "output/output.h"

const struct format formats[] = {
    {"text", write_text, false},
    {"json", write_json, false},
    {NULL, NULL, false},
};

const struct format *
find_format(const char *name)
{
	for (const struct format *format = formats; format->name != NULL;
	     format++)
		if (strcmp(format->name, name) == 0)
			return format;
	return NULL;
}
