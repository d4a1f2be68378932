/* On x86-64 the GCC plugin follows each call of a hook with these bytes, a no-op that no compiler
 * emits. They promise that the call serves one function only. Compiled programs contain them, so
 * they must never change. */
#ifndef TPROF_FORMAT_PATCH_MARKER_H
#define TPROF_FORMAT_PATCH_MARKER_H

#define PATCH_MARKER_BYTES 0x0f, 0x1f, 0x40, 0x74

#endif
