/* Keeps a result its owner's, whoever finishes it and with whatever umask. */
#ifndef TPROF_CONVERT_RESULT_OWNER_H
#define TPROF_CONVERT_RESULT_OWNER_H
#include <stdbool.h>
#include <sys/types.h>

/* Whether the spool of `result` belongs to this user, and can be written. */
bool owner_is_us(const char *result);

/* What owner_adopt has replaced. */
struct own_rights {
    mode_t umask;
    bool is_root; /* and the result is another user's */
    int secure_bits;
};

/* Until owner_restore, new files get the permissions of the spool's folder, which was made with the
 * owner's umask. Root's also get the owner's user and group. A failure is noted (failure.h). */
struct own_rights owner_adopt(const char *result);
void owner_restore(struct own_rights rights);

#endif
