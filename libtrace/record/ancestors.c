#include "libtrace/record/ancestors.h"

#include "common/base/sys.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

/* Scripts may stand between a launcher and a rank, so this many ancestors are searched. */
#define MAX_ANCESTORS 16

/* These start one command for their caller. Each name has a blank on both sides. */
#define WRAPPERS                                                                                   \
    " sh bash dash ksh zsh csh tcsh fish busybox time timeout strace ltrace perf unshare "

/* 0 if /proc has other processes under the ids that this one knows. */
static uint32_t own_parent(void)
{
    return identity_proc_is_own() ? (uint32_t)SYS(getppid, 0) : 0;
}

static size_t read_about(uint32_t pid, const char *file, char *text, size_t size)
{
    char path[48];

    snprintf(path, sizeof path, "/proc/%" PRIu32 "/%s", pid, file);
    return sys_read_text(path, text, size);
}

/* A script's process has the script's name, but its first argument is the interpreter. */
static bool is_wrapper(uint32_t pid)
{
    char program[256], word[16];

    read_about(pid, "cmdline", program, sizeof program);

    /* A login shell has a dash before its name. */
    const char *name = basename(program + (program[0] == '-'));

    return snprintf(word, sizeof word, " %s ", name) < (int)sizeof word &&
           strstr(WRAPPERS, word) != NULL;
}

static void write_token(uint32_t pid, char token[IDENTITY_TOKEN_SIZE])
{
    struct spool_identity identity;

    identity_of_self(&identity);
    identity_of_other(pid, &identity);
    identity_token(&identity, token);
}

struct starter ancestors_starter(void)
{
    struct starter starter = {"", ""};
    uint32_t pid = own_parent();

    for (int level = 0; level < MAX_ANCESTORS && pid > 1; level++, pid = identity_parent(pid)) {
        if (is_wrapper(pid))
            continue;
        read_about(pid, "comm", starter.name, sizeof starter.name);
        write_token(pid, starter.token);
        break;
    }
    return starter;
}

bool ancestors_option(const char *option, char *value, size_t size)
{
    uint32_t pid = (uint32_t)SYS(getppid, 0);

    for (int level = 0; level < MAX_ANCESTORS && pid > 1; level++, pid = identity_parent(pid)) {
        char words[2048] = "";
        const char *end = words + read_about(pid, "cmdline", words, sizeof words - 1);

        for (const char *word = words; word < end; word += strlen(word) + 1)
            if (strcmp(word, option) == 0)
                return snprintf(value, size, "%s", word + strlen(word) + 1) > 0;
    }
    return false;
}

bool ancestors_maker_of_socket(int fd, char token[IDENTITY_TOKEN_SIZE])
{
    struct ucred peer = {0};

    SYS(getsockopt, fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    if (peer.pid > 0)
        write_token((uint32_t)peer.pid, token);
    return peer.pid > 0;
}
