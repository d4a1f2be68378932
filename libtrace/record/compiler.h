/* Short names for the compiler builtins and attributes that the recorder uses. */
#ifndef TPROF_RECORD_COMPILER_H
#define TPROF_RECORD_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For a variable that some thread reads without the lock. */
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

/* For the declaration of a variable, so that other files reach it without the offset table. */
#define HIDDEN __attribute__((visibility("hidden")))

#endif
