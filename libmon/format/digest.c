/* Checksums, of a profile and of the code that it describes. */
#include "format/support.h"

#define REVERSED_POLYNOMIAL UINT32_C(0xedb88320)

enum {
	ELF_HEADER_SIZE = 64,
	WINDOWS = 256,
	WINDOW_SIZE = 256
};

uint32_t
mon_crc32(uint32_t crc, const void *data, size_t size)
{
	/* The CRC is linear, so a byte's two halves are looked up apart. */
	uint32_t low[16], high[16];
	const uint8_t *bytes = data;

	for (uint32_t i = 0; i < 16; i++) {
		uint32_t value = i;

		for (int bit = 1; bit <= 8; bit++) {
			value = value >> 1 ^ (value & 1) * REVERSED_POLYNOMIAL;
			if (bit == 4)
				high[i] = value;
		}
		low[i] = value;
	}
	crc = ~crc;
	for (size_t i = 0; i < size; i++) {
		crc ^= bytes[i];
		crc = crc >> 8 ^ low[crc & 15] ^ high[crc >> 4 & 15];
	}
	return ~crc;
}

/*
 * The segment may begin with the ELF header, which strip rewrites.  Of a large
 * one only evenly spaced windows are read, to keep start-up short.
 */
void
mon_code_id(const uint8_t *code, size_t size, uint8_t *id)
{
	uint32_t crc = (uint32_t)size;

	if (size > ELF_HEADER_SIZE) {
		code += ELF_HEADER_SIZE;
		size -= ELF_HEADER_SIZE;
		if (size / WINDOWS < WINDOW_SIZE)
			crc = mon_crc32(crc, code, size);
		else
			for (size_t i = 0; i < WINDOWS; i++)
				crc = mon_crc32(crc,
				    code + i * (size / WINDOWS), WINDOW_SIZE);
	}
	mon_store(id, MON_CODE_ID_SIZE, false, crc);
}
