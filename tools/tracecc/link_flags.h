/* Linking a program with the recorder. */
#ifndef TPROF_TRACECC_LINK_FLAGS_H
#define TPROF_TRACECC_LINK_FLAGS_H
#include "tools/tracecc/arguments.h"

/* The flags that go before the user's arguments, and those that go after them. */
void link_add_leading_flags(struct words *command, const struct arguments *arguments);
void link_add_trailing_flags(struct words *command);

/* For a failed link of code whose inline functions have hooks. If the linker's `messages` name an
 * undefined symbol, says how the hooks can have caused that. */
void link_explain_failure(const char *messages);

#endif
