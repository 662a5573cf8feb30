/* The few kinds of instruction that prof must recognise. */
#ifndef PROF_SYMBOLS_MACHINE_CODE_H
#define PROF_SYMBOLS_MACHINE_CODE_H

#include "symbols/object.h"

enum {
	LONGEST_CALL = 8,
	LONGEST_STUB = 16
};

/* Whether may_end_with_call() knows the object's CPU. */
bool knows_calls(const struct object *object);

/* The address is the one after the bytes, and may be odd in Thumb code. */
bool may_end_with_call(const struct object *object,
    const uint8_t code[LONGEST_CALL], uint64_t address);

/*
 * If an entry of the PLT begins with these bytes, the address of the slot that
 * it jumps through; otherwise 0.  On i386 slots may be relative to the GOT.
 */
uint64_t slot_of_stub(const struct object *object,
    const uint8_t code[LONGEST_STUB], uint64_t address, uint64_t got);

/* If moncc has sent such an entry through a pad, that pad; otherwise 0. */
uint64_t pad_of_stub(const struct object *object,
    const uint8_t code[LONGEST_STUB], uint64_t address);

/* Where x86 code goes if its last five bytes are a jump; otherwise 0. */
uint64_t target_of_jump(
    const struct object *object, const uint8_t code[5], uint64_t end);

#endif
