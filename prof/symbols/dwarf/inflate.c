#include "symbols/dwarf/inflate.h"

#include <string.h>

enum {
	LONGEST_CODE = 15,
	QUICK_BITS = 11,
	CHUNK = 16,
	END_OF_BLOCK = 256,
	LAST_LENGTH = 285,
	LITERAL_COUNT = 288, /* bytes, the end of a block, and lengths */
	DISTANCE_COUNT = 30,
	NO_SYMBOL = 0xffff
};

/* A canonical Huffman code. */
struct code {
	uint16_t counts[LONGEST_CODE + 1]; /* of codes of each length */
	uint16_t symbols[LITERAL_COUNT];   /* in the order of their codes */
	uint16_t quick[1 << QUICK_BITS];   /* symbol << 4 | length, or 0 */
};

/* The two codes of a block. */
struct codes {
	struct code literals, distances;
};

struct stream {
	struct mon_bytes in, out;
	size_t read, written;
	uint64_t bits;
	unsigned bit_count;
};

/* Zeros follow the input; has_run_out() says if any were used. */
static inline void
refill(struct stream *stream)
{
	for (; stream->bit_count <= 56; stream->bit_count += 8, stream->read++)
		if (stream->read < stream->in.size)
			stream->bits |= (uint64_t)stream->in.data[stream->read]
			    << stream->bit_count;
}

static inline unsigned
peek(struct stream *stream, unsigned count)
{
	if (stream->bit_count < count)
		refill(stream);
	return (unsigned)stream->bits & ((1U << count) - 1);
}

static inline unsigned
take(struct stream *stream, unsigned count)
{
	const unsigned value = peek(stream, count);

	stream->bits >>= count;
	stream->bit_count -= count;
	return value;
}

static bool
has_run_out(const struct stream *stream)
{
	return stream->read - stream->bit_count / 8 > stream->in.size;
}

/*
 * Builds a code from the length of each symbol's bits, as in RFC 1951, 3.2.2.
 * The bits arrive highest first, so they index the quick table in reverse.
 */
static void
make_code(struct code *code, const uint8_t *lengths, unsigned count)
{
	/* For each length: the next symbol's bits, and its place in symbols. */
	unsigned bits[LONGEST_CODE + 1] = {0}, places[LONGEST_CODE + 1] = {0};

	memset(code, 0, sizeof(*code));
	for (unsigned symbol = 0; symbol < count; symbol++)
		code->counts[lengths[symbol]]++;
	for (unsigned length = 1; length < LONGEST_CODE; length++) {
		bits[length + 1] = (bits[length] + code->counts[length]) << 1;
		places[length + 1] = places[length] + code->counts[length];
	}
	for (unsigned symbol = 0; symbol < count; symbol++) {
		const unsigned length = lengths[symbol];
		unsigned reversed = 0;

		if (length == 0)
			continue;
		code->symbols[places[length]++] = (uint16_t)symbol;
		if (length > QUICK_BITS)
			continue;
		for (unsigned i = 0; i < length; i++)
			reversed = reversed << 1 | (bits[length] >> i & 1);
		bits[length]++;
		for (; reversed >> QUICK_BITS == 0; reversed += 1U << length)
			code->quick[reversed] =
			    (uint16_t)(symbol << 4 | length);
	}
}

static inline unsigned
decode(struct stream *stream, const struct code *code)
{
	const unsigned quick = code->quick[peek(stream, QUICK_BITS)];
	unsigned rank = 0, skipped = 0;

	if (quick != 0) {
		take(stream, quick & 0xf);
		return quick >> 4;
	}
	for (unsigned length = 1; length <= LONGEST_CODE; length++) {
		rank = rank << 1 | take(stream, 1);
		if (rank < code->counts[length])
			return code->symbols[skipped + rank];
		rank -= code->counts[length];
		skipped += code->counts[length];
	}
	return NO_SYMBOL;
}

/* Lengths and distances: the symbol gives the top bits, and the rest follow. */
static inline size_t
take_scaled(struct stream *stream, unsigned symbol, unsigned top_bits)
{
	const unsigned step = 1U << top_bits;
	unsigned extra;

	if (symbol < step)
		return symbol;
	extra = symbol / step - 1;
	return ((step + symbol % step) << extra) + take(stream, extra);
}

/* A match may overlap its own output, and then repeats. */
static inline void
copy_match(struct stream *stream, size_t distance, size_t length)
{
	uint8_t *to = stream->out.data + stream->written;
	const uint8_t *from = to - distance;

	if (distance >= CHUNK &&
	    length + CHUNK <= stream->out.size - stream->written)
		for (size_t i = 0; i < length; i += CHUNK)
			memcpy(to + i, from + i, CHUNK);
	else
		for (size_t i = 0; i < length; i++)
			to[i] = from[i];
	stream->written += length;
}

/* Works on a copy of the stream, which the compiler can keep in registers. */
static bool
unpack(struct stream *original, const struct codes *codes)
{
	struct stream stream = *original;
	unsigned symbol;

	while ((symbol = decode(&stream, &codes->literals)) != END_OF_BLOCK) {
		size_t length, distance;

		if (symbol > LAST_LENGTH || stream.written == stream.out.size)
			return false;
		if (symbol < END_OF_BLOCK) {
			stream.out.data[stream.written++] = (uint8_t)symbol;
			continue;
		}
		length = symbol == LAST_LENGTH ?
		    258 :
		    3 + take_scaled(&stream, symbol - END_OF_BLOCK - 1, 2);
		if ((symbol = decode(&stream, &codes->distances)) >=
		    DISTANCE_COUNT)
			return false;
		distance = 1 + take_scaled(&stream, symbol, 1);
		if (distance > stream.written ||
		    length > stream.out.size - stream.written)
			return false;
		copy_match(&stream, distance, length);
	}
	*original = stream;
	return true;
}

static bool
unpack_stored(struct stream *stream)
{
	unsigned size;

	take(stream, stream->bit_count % 8);
	size = take(stream, 16);
	if ((size ^ take(stream, 16)) != 0xffff ||
	    size > stream->out.size - stream->written)
		return false;
	while (size-- > 0)
		stream->out.data[stream->written++] = (uint8_t)take(stream, 8);
	return true;
}

/* The codes that RFC 1951 gives for blocks that bring none of their own. */
static void
make_fixed_codes(struct codes *codes)
{
	uint8_t lengths[LITERAL_COUNT + DISTANCE_COUNT];

	memset(lengths, 8, LITERAL_COUNT);
	memset(lengths + 144, 9, 256 - 144);
	memset(lengths + 256, 7, 280 - 256);
	memset(lengths + LITERAL_COUNT, 5, DISTANCE_COUNT);
	make_code(&codes->literals, lengths, LITERAL_COUNT);
	make_code(&codes->distances, lengths + LITERAL_COUNT, DISTANCE_COUNT);
}

/* The lengths of this block's codes are themselves in a code. */
static bool
unpack_dynamic(struct stream *stream)
{
	static const uint8_t order[] = {
	    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
	const unsigned literal_count = 257 + take(stream, 5);
	const unsigned count = literal_count + 1 + take(stream, 5);
	const unsigned given = 4 + take(stream, 4);
	uint8_t lengths[LITERAL_COUNT + 32] = {0};
	struct code code;
	struct codes codes;

	for (unsigned i = 0; i < given; i++)
		lengths[order[i]] = (uint8_t)take(stream, 3);
	make_code(&code, lengths, sizeof(order));
	for (unsigned at = 0, run; at < count; at += run) {
		const unsigned symbol = decode(stream, &code);
		unsigned length = 0;

		if (symbol <= LONGEST_CODE) {
			length = symbol;
			run = 1;
		} else if (symbol == 16 && at > 0) {
			length = lengths[at - 1];
			run = 3 + take(stream, 2);
		} else if (symbol == 17) {
			run = 3 + take(stream, 3);
		} else if (symbol == 18) {
			run = 11 + take(stream, 7);
		} else {
			return false;
		}
		if (run > count - at)
			return false;
		memset(lengths + at, (int)length, run);
	}
	make_code(&codes.literals, lengths, literal_count);
	make_code(
	    &codes.distances, lengths + literal_count, count - literal_count);
	return unpack(stream, &codes);
}

static bool
unpack_block(struct stream *stream, const struct codes *fixed)
{
	switch (take(stream, 2)) {
	case 0:
		return unpack_stored(stream);
	case 1:
		return unpack(stream, fixed);
	case 2:
		return unpack_dynamic(stream);
	default:
		return false;
	}
}

bool
inflate_zlib(struct mon_bytes packed, struct mon_bytes plain)
{
	struct stream stream = {.in = packed, .out = plain};
	struct codes fixed;
	bool is_last = false;

	if ((take(&stream, 16) & 0x200f) != 8) /* deflate, with no dictionary */
		return false;
	make_fixed_codes(&fixed);
	while (!is_last) {
		is_last = take(&stream, 1) != 0;
		if (!unpack_block(&stream, &fixed) || has_run_out(&stream))
			return false;
	}
	return stream.written == plain.size;
}

struct mon_bytes
inflate_section(const struct mon_elf *elf, struct mon_bytes packed,
    size_t limit, struct arena *arena)
{
	const uint64_t best_ratio = 1032; /* that deflate can reach */
	uint64_t size = 0;
	const struct mon_bytes stream = mon_elf_zlib_stream(elf, packed, &size);
	struct mon_bytes plain = {.size = (size_t)size};

	if (stream.data == NULL || size > limit ||
	    size / best_ratio > stream.size)
		return (struct mon_bytes){0};
	plain.data = arena_allocate(arena, plain.size + 1, 1);
	return inflate_zlib(stream, plain) ? plain : (struct mon_bytes){0};
}
