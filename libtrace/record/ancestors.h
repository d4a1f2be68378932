/* What the processes above this one tell of the launcher that started it. Nothing here allocates.
 */
#ifndef TPROF_RECORD_ANCESTORS_H
#define TPROF_RECORD_ANCESTORS_H
#include "common/format/identity.h"

/* The "starter" is the nearest ancestor that is no shell and no wrapper such as `time`. For a rank,
 * that is usually the launcher's daemon on its host. Both texts are empty if it cannot be seen, as
 * from within a container. */
struct starter {
    char name[16];
    char token[IDENTITY_TOKEN_SIZE];
};

struct starter ancestors_starter(void);

/* Finds the nearest ancestor with the argument `option`, and copies the argument after it. */
bool ancestors_option(const char *option, char *value, size_t size);

/* Writes the token of the process that made the socket `fd`, if that can be seen. */
bool ancestors_maker_of_socket(int fd, char token[IDENTITY_TOKEN_SIZE]);

#endif
