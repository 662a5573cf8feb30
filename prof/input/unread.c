/* Names the files that are sound, but of a kind that prof does not read. */
#include <string.h>

#include "format/elf.h"
#include "input/unnoted.h"

#define MAC_OS_X "a gmon.out of Mac OS X, which only that system's gprof reads"
#define SOLARIS                                                               \
	"a Solaris profile of shared objects, which only that system's prof " \
	"reads"
#define SPROF "glibc's profile of a shared library, which sprof reads"
#define GPERFTOOLS "a profile of gperftools, which pprof reads"
#define MAGIC(text) text, sizeof(text) - 1

enum {
	AIX_WORD = 4,
	AIX_RECORD = 3 * AIX_WORD
};

static const struct {
	const char *magic;
	size_t size;
	const char *kind;
} kinds[] = {
    {MAGIC(MON_ELF_MAGIC),
	"a program, not a profile; name one program, or --symbols, and then "
	"the profiles"},
    {MAGIC("PROF"), SOLARIS},
    {MAGIC("FORP"), SOLARIS},
    {MAGIC("\xbe\xef\xba\xbe"), MAC_OS_X},
    {MAGIC("\xbe\xef\xba\xbf"), MAC_OS_X},
    {MAGIC("\xbe\xba\xef\xbe"), MAC_OS_X},
    {MAGIC("\xbf\xba\xef\xbe"), MAC_OS_X},
    {MAGIC("gmon\xff\xff\1\0"), SPROF},
    {MAGIC("gmon\0\1\xff\xff"), SPROF},
    {MAGIC("PERFILE2"), "a recording of perf, which perf report reads"},
    {MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), GPERFTOOLS},
    {MAGIC("\0\0\0\0\3\0\0\0\0\0\0\0"), GPERFTOOLS},
};

static uint64_t
aix_word(const uint8_t *record, size_t index)
{
	return mon_load(record + index * AIX_WORD, AIX_WORD, true);
}

/*
 * AIX has no magic number.  Its header gives the size of a list of libraries,
 * and the numbers of ranges and buckets.  After the list, each range has its
 * bounds and its number of buckets, and these must add up.
 */
static bool
is_from_aix(struct mon_bytes file)
{
	uint64_t at, count, buckets = 0;

	if (file.size < AIX_RECORD)
		return false;
	at = AIX_RECORD + aix_word(file.data, 0);
	count = aix_word(file.data, 1);
	if (count == 0 || at + count * AIX_RECORD > file.size)
		return false;
	for (; count > 0; count--, at += AIX_RECORD) {
		if (aix_word(file.data + at, 0) >= aix_word(file.data + at, 1))
			return false;
		buckets += aix_word(file.data + at, 2);
	}
	return buckets > 0 && buckets == aix_word(file.data, 2);
}

const char *
unread_kind(struct mon_bytes file)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (file.size >= kinds[i].size &&
		    memcmp(file.data, kinds[i].magic, kinds[i].size) == 0)
			return kinds[i].kind;
	return is_from_aix(file) ?
	    "a profile of AIX, which only that system's prof and gprof read" :
	    NULL;
}
