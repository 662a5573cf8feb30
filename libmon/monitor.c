/*
 * The historical interface; see monitor(3).  Callers may have no prototype and
 * pass ints, so only the low 32 bits of a count or of -1 mean anything.  Counts
 * are taken as words, since some ABIs trust the high bits of an int.
 */
#include "os/os.h"
#include "recording.h"

/* AIX's, as <mon.h> declares them. */
struct prof {
	char *p_low, *p_high;
	unsigned short *p_buff;
	int p_bufsize;
	unsigned p_scale;
};

struct frag {
	char *p_low, *p_high;
};

MON_PUBLIC struct monglobal {
	int prof_type;
} _mondata = {-1};

MON_PUBLIC int monitor(uintptr_t, uintptr_t, void *, intptr_t, intptr_t);
MON_PUBLIC int monitor_words(uintptr_t, uintptr_t, void *, intptr_t, intptr_t);
MON_PUBLIC int monstartup(uintptr_t, uintptr_t);
MON_PUBLIC int moncontrol(intptr_t);
MON_PUBLIC void _mcleanup(void);
MON_PUBLIC void __monstartup(uintptr_t, uintptr_t);

static bool
single_span(const void *source, size_t index, struct mon_span *span)
{
	*span = *(const struct mon_span *)source;
	return index == 0;
}

static bool
prof_span(const void *source, size_t index, struct mon_span *span)
{
	const struct prof *prof = (const struct prof *)source + index;

	*span =
	    (struct mon_span){(uintptr_t)prof->p_low, (uintptr_t)prof->p_high};
	return span->high != 0;
}

static bool
frag_span(const void *source, size_t index, struct mon_span *span)
{
	const struct frag *frag = (const struct frag *)source + index;

	*span =
	    (struct mon_span){(uintptr_t)frag->p_low, (uintptr_t)frag->p_high};
	return span->high != 0;
}

static uint32_t
at_least_zero(int32_t count)
{
	return count > 0 ? (uint32_t)count : 0;
}

static int
start_or_stop(struct mon_span span, void *buffer, intptr_t size_word,
    intptr_t slots_word, size_t unit)
{
	const int32_t size = (int32_t)size_word, slots = (int32_t)slots_word;
	struct mon_request request = {.caller = "monitor",
	    .span = single_span,
	    .source = &span,
	    .is_sized = buffer != NULL,
	    .words = at_least_zero(size),
	    .slots = at_least_zero(slots)};

	if (span.low == 0) {
		mon_stop();
		return 0;
	}
	if (buffer != NULL && size == -1) {
		request.span = prof_span;
		request.source = buffer;
		for (const struct prof *prof = buffer; prof->p_high; prof++)
			request.words += at_least_zero(prof->p_bufsize);
	} else if (buffer != NULL) {
		request.buffer =
		    (struct mon_bytes){buffer, at_least_zero(size) * unit};
	}
	return mon_start(&request) ? 0 : -1;
}

/* System V's callers give the size in words and BSD's in bytes. */
MON_PUBLIC int
monitor(
    uintptr_t low, uintptr_t high, void *buffer, intptr_t size, intptr_t slots)
{
	return start_or_stop(
	    (struct mon_span){low, high}, buffer, size, slots, 1);
}

MON_PUBLIC int
monitor_words(
    uintptr_t low, uintptr_t high, void *buffer, intptr_t size, intptr_t slots)
{
	return start_or_stop((struct mon_span){low, high}, buffer, size, slots,
	    sizeof(uint16_t));
}

MON_PUBLIC int
monstartup(uintptr_t low, uintptr_t high)
{
	struct mon_span span = {low, high};
	struct mon_request request = {
	    .caller = "monstartup", .span = single_span, .source = &span};

	if (low == UINTPTR_MAX || low == UINT32_MAX) {
		request.span = high == 0 ? NULL : frag_span;
		request.source = (const void *)high;
	}
	return mon_start(&request) ? 0 : -1;
}

MON_PUBLIC int
moncontrol(intptr_t mode)
{
	return mon_control((int32_t)mode != 0);
}

MON_PUBLIC void
_mcleanup(void)
{
	mon_clean_up((uintptr_t)__builtin_return_address(0));
}

/* What the start file of cc -p calls.  Its range would leave out libraries. */
MON_PUBLIC void
__monstartup(uintptr_t low, uintptr_t high)
{
	(void)low;
	(void)high;
	mon_start_unasked();
}
