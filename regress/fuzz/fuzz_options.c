/* The command line, a word to a line, and the patterns of --only. */
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "harness.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_bytes text = copy_of(data, size);
	char **words = allocate(size + 2, sizeof(*words));
	struct options options;
	struct advice advice = {0};
	struct refusal why;
	int count = 1;

	words[0] = "prof";
	for (char *word = strtok((char *)text.data, "\n"); word != NULL;
	     word = strtok(NULL, "\n"))
		words[count++] = word;
	if (parse_options(count, words, &options, &advice, &why))
		require(options.profiles.count > 0);
	for (int i = 1; i < count; i++)
		glob_matches(words[i], words[i - 1]);
	free_options(&options);
	free(words);
	free(text.data);
	free_advice(&advice);
	return 0;
}
