/*
 * Reads a mon.out as the historical readers did: raw structs of the machine
 * that wrote it, and buckets spread evenly over the range.  It knows nothing of
 * the notes and shares no code with libmon.  Given "nm -n" on standard input,
 * it prints the header and then "name calls ticks" for each symbol.
 */
#include "scenario.h"

struct header {
	unsigned long low, high, slots;
};

struct slot {
	unsigned long address, count;
};

static struct symbol {
	unsigned long address, calls, ticks, slots;
	char name[100];
} symbols[20000];
static size_t symbol_count;

static void
read_symbols(void)
{
	char line[1000], *rest;

	while (fgets(line, sizeof(line), stdin) != NULL) {
		struct symbol *symbol = &symbols[symbol_count++];

		CHECK(symbol_count < COUNT(symbols));
		symbol->address = strtoul(line, &rest, 16);
		CHECK(sscanf(rest, " %*c %99s", symbol->name) == 1);
	}
}

static struct symbol *
owner(unsigned long address)
{
	size_t i = 0;

	while (i + 1 < symbol_count && symbols[i + 1].address <= address)
		i++;
	return &symbols[i];
}

static void
read_slots(FILE *file, struct header header)
{
	struct slot slot;

	for (unsigned long i = 0; i < header.slots; i++) {
		CHECK(fread(&slot, sizeof(slot), 1, file) == 1);
		if (slot.count == 0)
			continue;
		CHECK(slot.address > header.low && slot.address <= header.high);

		struct symbol *symbol = owner(slot.address - 1);

		/* Old readers take only one slot for a symbol. */
		CHECK(symbol->slots++ == 0);
		symbol->calls = slot.count;
	}
}

static size_t
read_buckets(FILE *file, struct header header)
{
	static unsigned short buckets[1 << 20];
	const unsigned long long range = header.high - header.low;
	const size_t bytes = fread(buckets, 1, sizeof(buckets), file);
	const size_t count = bytes / sizeof(buckets[0]);

	CHECK(feof(file) && bytes % sizeof(buckets[0]) == 0);
	CHECK(count >= 1 && count <= (range + 1) / 2);
	for (size_t i = 0; i < count; i++) {
		const unsigned long middle =
		    (unsigned long)(range * (2 * i + 1) / (2 * count));

		if (buckets[i] != 0)
			owner(header.low + middle)->ticks += buckets[i];
	}
	return count;
}

int
main(int argc, char **argv)
{
	FILE *file = fopen(argv[argc - 1], "rb");
	struct header header;

	CHECK(file != NULL && fread(&header, sizeof(header), 1, file) == 1);
	CHECK(header.low < header.high);
	read_symbols();
	read_slots(file, header);
	printf("lowpc %lu\nhighpc %lu\nnslots %lu\n", header.low, header.high,
	    header.slots);
	printf("buckets %zu\nword %zu\n", read_buckets(file, header),
	    sizeof(header.low));
	for (size_t i = 0; i < symbol_count; i++)
		printf("%s %lu %lu\n", symbols[i].name, symbols[i].calls,
		    symbols[i].ticks);
	return fclose(file);
}
