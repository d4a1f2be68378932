#include "tools/tprof/web/access.h"

#include "common/base/alloc.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool is_loopback_host(const char *host)
{
    static const char *const NAMES[] = {"localhost", "127.0.0.1", "[::1]"};

    for (size_t i = 0; host != NULL && i < COUNT_OF(NAMES); i++) {
        if (strncasecmp(host, NAMES[i], strlen(NAMES[i])) != 0)
            continue;

        const char *port = host + strlen(NAMES[i]);

        return *port == '\0' || (*port == ':' && port[1 + strspn(port + 1, "0123456789")] == '\0');
    }
    return false;
}

bool is_own_origin(const char *origin, const char *host)
{
    static const char SCHEME[] = "http://";

    return origin != NULL && strncmp(origin, SCHEME, strlen(SCHEME)) == 0 &&
           strcasecmp(origin + strlen(SCHEME), host) == 0;
}

char *new_token(void)
{
    uint64_t bits[2];

    if (getentropy(bits, sizeof bits) != 0)
        return NULL;
    return xasprintf("%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
}

bool is_secret(const char *given, const char *secret)
{
    if (given == NULL)
        return false;

    size_t length = strlen(secret), given_length = strlen(given);
    unsigned differs = given_length != length;

    for (size_t i = 0; i < given_length; i++)
        differs |= (unsigned char)(given[i] ^ secret[i % (length + 1)]);
    return differs == 0;
}
