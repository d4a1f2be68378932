#include "tools/tprof/topics/profile/distributed/launch.h"

#include "common/base/sort.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* How long the processes of a host wait for each other, and how often they look. */
#define MEETING_MS 3000
#define RETRY_MS 5
/* MPI_Init gets this long, and a second more for each so many ranks. */
#define START_SECONDS 10
#define RANKS_PER_SECOND 10

/* The names of a launcher's variables. */
struct launcher {
    const char *size, *rank, *local_size, *local_rank;
};

static const struct launcher OPEN_MPI = {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK",
                                         "OMPI_COMM_WORLD_LOCAL_SIZE",
                                         "OMPI_COMM_WORLD_LOCAL_RANK"};
static const struct launcher HYDRA = {"PMI_SIZE", "PMI_RANK", "MPI_LOCALNRANKS", "MPI_LOCALRANKID"};

/* -1 if the variable is not set. */
static long number_in(const char *variable)
{
    const char *value = getenv(variable);

    return value != NULL ? strtol(value, NULL, 10) : -1;
}

static long milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct ucred peer_of(int socket)
{
    struct ucred peer = {.uid = (uid_t)-1};

    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

/* A launcher sets the rank for its children, and does not have it itself. */
static bool parent_has(const char *variable)
{
    char *path = xasprintf("/proc/%d/environ", getppid()), *entry = NULL;
    FILE *entries = fopen(path, "re");
    size_t room = 0, length = strlen(variable);
    bool found = false;

    while (entries != NULL && !found && getdelim(&entry, &room, '\0', entries) > 0)
        found = strncmp(entry, variable, length) == 0 && entry[length] == '=';
    if (entries != NULL)
        fclose(entries);
    free(entry);
    free(path);
    return found;
}

/* A shell that ends with exec leaves no parent behind, but Open MPI says what it started. */
static bool is_started_by(const struct launcher *launcher)
{
    const char *started = launcher == &OPEN_MPI ? getenv("OMPI_COMMAND") : NULL;

    return !parent_has(launcher->rank) &&
           (started == NULL || strcmp(basename(started), program_invocation_short_name) == 0);
}

/* The name is made of the launch, the current folder and the arguments. False if no launcher is
 * there, whatever the variables say. */
static bool name_meeting(const struct launcher *launcher, char **argv, struct sockaddr_un *address)
{
    const char *job = launcher == &OPEN_MPI ? getenv("PMIX_NAMESPACE") : "";
    pid_t proxy = launcher == &HYDRA ? peer_of((int)number_in("PMI_FD")).pid : 1;
    char folder[PATH_MAX] = "";

    if (job == NULL || proxy <= 0)
        return false;

    uLong sum = crc32_z(0, (const Bytef *)job, strlen(job));

    if (getcwd(folder, sizeof folder) != NULL)
        sum = crc32_z(sum, (const Bytef *)folder, strlen(folder));
    while (*++argv != NULL)
        sum = crc32_z(sum, (const Bytef *)*argv, strlen(*argv) + 1);
    /* A name that begins with a zero byte is no file, and goes away with its socket. */
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "tprof-%u-%d-%lx", geteuid(),
             proxy, sum);
    return true;
}

static bool is_ready(int socket, long deadline)
{
    long left = deadline - milliseconds();

    return poll(&(struct pollfd){socket, POLLIN, 0}, 1, left > 0 ? (int)left : 0) > 0;
}

static void send_byte(int socket, int value)
{
    send(socket, &(unsigned char){(unsigned char)value}, 1, MSG_NOSIGNAL);
}

static int receive_byte(int socket, int otherwise)
{
    unsigned char value;

    return recv(socket, &value, 1, 0) == 1 ? value : otherwise;
}

/* Returns whether all `others` came. Each says whether the launcher itself started it. */
static bool gather(struct launch *launch, const struct sockaddr_un *address, size_t others,
                   bool *all_launched)
{
    long deadline = milliseconds() + MEETING_MS;
    int door = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_open = door >= 0 &&
                   bind(door, (const struct sockaddr *)address, sizeof *address) == 0 &&
                   listen(door, SOMAXCONN) == 0;

    while (is_open && launch->sockets.count < others && is_ready(door, deadline)) {
        int other = accept4(door, NULL, NULL, SOCK_CLOEXEC);

        if (other < 0)
            break;
        if (peer_of(other).uid == geteuid() && is_ready(other, deadline)) {
            *all_launched &= receive_byte(other, false) != 0;
            *ARRAY_ADD(launch->sockets) = other;
        } else {
            close(other);
        }
    }
    if (door >= 0)
        close(door);
    return launch->sockets.count == others;
}

static enum company lead(struct launch *launch, const struct sockaddr_un *address, long local_size,
                         bool is_launched)
{
    enum company company = COMPANY_NONE;

    if (gather(launch, address, local_size - 1, &is_launched)) {
        if (local_size == launch->size)
            company = is_launched ? COMPANY_LAUNCHED : COMPANY_IN_SCRIPTS;
        else if (is_launched)
            company = COMPANY_LIKELY;
    }
    EACH (other, launch->sockets)
        send_byte(*other, company);
    return company;
}

static enum company follow(struct launch *launch, const struct sockaddr_un *address,
                           bool is_launched)
{
    for (long deadline = milliseconds() + MEETING_MS; milliseconds() < deadline;) {
        int first = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

        if (first < 0)
            break;
        if (connect(first, (const struct sockaddr *)address, sizeof *address) == 0 &&
            peer_of(first).uid == geteuid()) {
            *ARRAY_ADD(launch->sockets) = first;
            send_byte(first, is_launched);
            return receive_byte(first, COMPANY_NONE);
        }
        close(first);
        poll(NULL, 0, RETRY_MS);
    }
    return COMPANY_NONE;
}

struct launch launch_meet(char **argv)
{
    const struct launcher *launcher = number_in(OPEN_MPI.size) > 0 ? &OPEN_MPI : &HYDRA;
    struct launch launch = {.is_open_mpi = launcher == &OPEN_MPI,
                            .rank = number_in(launcher->rank),
                            .size = number_in(launcher->size)};
    long local_size = number_in(launcher->local_size), local_rank = number_in(launcher->local_rank);
    struct sockaddr_un address;

    if (launch.size <= 1 || local_size < 1 || local_rank < 0 ||
        !name_meeting(launcher, argv, &address))
        return launch;
    launch.company = local_rank == 0 ? lead(&launch, &address, local_size, is_started_by(launcher))
                                     : follow(&launch, &address, is_started_by(launcher));
    return launch;
}

static void leave(struct launch *launch)
{
    EACH (socket, launch->sockets)
        close(*socket);
    free(launch->sockets.items);
    *launch = (struct launch){0};
}

void launch_send_status(struct launch *launch, int status)
{
    EACH (other, launch->sockets)
        if (launch->company != COMPANY_NONE)
            send_byte(*other, status);
    leave(launch);
}

int launch_await_status(struct launch *launch)
{
    int status = EXIT_SUCCESS;

    EACH (first, launch->sockets)
        status = receive_byte(*first, EXIT_FAILURE);
    leave(launch);
    return status;
}

/* What the signal handler starts. */
static struct {
    char **arguments;
    ARRAY(char *) environment;
} anew;

static void start_anew(int signal)
{
    static const char WHY[] = "tprof: the other ranks did not start tprof; going on alone\n";

    (void)signal;
    (void)!write(STDERR_FILENO, WHY, sizeof WHY - 1);
    execve("/proc/self/exe", anew.arguments, anew.environment.items);
    _exit(EXIT_FAILURE);
}

void launch_doubt(const struct launch *launch, char **argv)
{
    const char *size = launch->is_open_mpi ? OPEN_MPI.size : HYDRA.size;

    anew.arguments = argv;
    for (char **entry = environ; *entry != NULL; entry++)
        if (strncmp(*entry, size, strlen(size)) != 0)
            *ARRAY_ADD(anew.environment) = *entry;
    *ARRAY_ADD(anew.environment) = NULL;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = start_anew, .sa_flags = SA_NODEFER}, NULL);
    alarm(START_SECONDS + launch->size / RANKS_PER_SECOND);
}

void launch_confirm(void)
{
    alarm(0);
    free(anew.environment.items);
}
