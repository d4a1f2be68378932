/* Short names for the compiler builtins and attributes. */
#ifndef TPROF_BASE_COMPILER_H
#define TPROF_BASE_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For a variable that some thread reads without a lock. */
#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

/* For the declaration of a variable, so that other files reach it without the offset table. */
#define HIDDEN __attribute__((visibility("hidden")))

/* Written before a list in parentheses, it gives the list without them. */
#define UNPARENTHESIZE(...) __VA_ARGS__

#endif
