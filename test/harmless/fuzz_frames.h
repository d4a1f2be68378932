#ifndef TEST_HARMLESS_FUZZ_FRAMES_H
#define TEST_HARMLESS_FUZZ_FRAMES_H
#include <stddef.h>
#include <stdint.h>

/* Takes `data` for a .eh_frame_hdr with its .eh_frame, and also for the stack. Looks up and applies
 * the rules of its first functions, and returns how many it found. */
size_t follow_tables(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
