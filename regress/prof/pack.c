/*
 * Writes binary files for the tests, sharing no code with prof:
 *
 *	pack LAYOUT FIELD ...
 *
 * A field is a letter and a number: w a word, c a slot's count, i 32 bits, h 16
 * bits, b a byte, and z so many zero bytes.  s is followed by text instead.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void
put(unsigned long long value, int size, int big_endian)
{
	for (int i = 0; i < size; i++)
		putchar(
		    (int)(value >> 8 * (big_endian ? size - 1 - i : i) & 0xff));
}

int
main(int argc, char **argv)
{
	int word, big_endian;

	if (argc < 2 || strlen(argv[1]) < 4)
		return 2;
	word = argv[1][0] == 'p' ? 2 : argv[1][2] == '3' ? 4 : 8;
	big_endian = argv[1][0] == 'b';
	for (int i = 2; i < argc; i++) {
		const char *field = argv[i];
		unsigned long long value = strtoull(field + 1, NULL, 0);

		if (*field == 'c' && word == 2)
			put(value >> 16, 2, 0);
		if (*field == 'w' || *field == 'c')
			put(value, word, big_endian);
		else if (*field == 'i')
			put(value, 4, big_endian);
		else if (*field == 'h')
			put(value, 2, big_endian);
		else if (*field == 'b')
			put(value, 1, big_endian);
		else if (*field == 's')
			fputs(field + 1, stdout);
		else if (*field == 'z')
			while (value-- > 0)
				putchar(0);
		else
			return 2;
	}
	return 0;
}
