#include "tools/tprof/topics/profile/distributed/launch.h"

#include "common/base/alloc.h"
#include "common/base/sort.h"
#include "common/format/clock.h"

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

/* What the processes of a host tell each other. The least of their answers holds for all. */
enum answer {
    ANSWER_ALONE,
    ANSWER_MET,
    ANSWER_MET_WITH_MPI,
};

/* The names of a launcher's variables. Slurm lists a host's ranks where the others count them. */
struct launcher {
    const char *size, *rank, *local_size, *local_rank;
};

static const struct launcher OPEN_MPI = {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK",
                                         "OMPI_COMM_WORLD_LOCAL_SIZE",
                                         "OMPI_COMM_WORLD_LOCAL_RANK"};
static const struct launcher HYDRA = {"PMI_SIZE", "PMI_RANK", "MPI_LOCALNRANKS", "MPI_LOCALRANKID"};
static const struct launcher SLURM = {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_GTIDS",
                                      "SLURM_LOCALID"};

/* -1 if the variable is not set. */
static long number_in(const char *variable)
{
    const char *value = getenv(variable);

    return value != NULL ? strtol(value, NULL, 10) : -1;
}

static long milliseconds(void)
{
    return (long)(clock_ns(CLOCK_MONOTONIC) / 1000000);
}

static struct ucred peer_of(int socket)
{
    struct ucred peer = {.uid = (uid_t)-1};

    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

static bool parent_is(const char *program)
{
    char *path = xasprintf("/proc/%d/comm", getppid()), name[16] = "";
    FILE *file = fopen(path, "re");
    bool is_it = file != NULL && fscanf(file, "%15s", name) == 1 && strcmp(name, program) == 0;

    if (file != NULL)
        fclose(file);
    free(path);
    return is_it;
}

/* Returns the launcher that has itself started this process, or NULL. Its variables alone prove
 * nothing, since every script and shell below it has them too. */
static const struct launcher *find_launcher(void)
{
    if (strcmp(basename(getenv("OMPI_COMMAND") ?: ""), program_invocation_short_name) == 0)
        return &OPEN_MPI;
    if (parent_is("slurmstepd"))
        return &SLURM;
    return peer_of((int)number_in("PMI_FD")).pid == getppid() ? &HYDRA : NULL;
}

static long local_size_of(const struct launcher *launcher)
{
    const char *list = getenv(launcher->local_size);
    long count = 1;

    if (launcher != &SLURM || list == NULL)
        return number_in(launcher->local_size);
    for (; *list != '\0'; list++)
        count += *list == ',';
    return count;
}

/* MPICH talks to the launcher through a socket. That is closed once a program has used it, as one
 * may have in a script that ends with exec. */
static bool can_start_mpi(const struct launcher *launcher)
{
    struct pollfd pmi = {(int)number_in("PMI_FD"), POLLIN, 0};

    return launcher == &OPEN_MPI || (pmi.fd >= 0 && poll(&pmi, 1, 0) == 0);
}

static uLong sum_command(char **argv)
{
    char folder[PATH_MAX] = "";
    uLong sum = 0;

    if (getcwd(folder, sizeof folder) != NULL)
        sum = crc32_z(sum, (const Bytef *)folder, strlen(folder));
    while (*++argv != NULL)
        sum = crc32_z(sum, (const Bytef *)*argv, strlen(*argv) + 1);
    return sum;
}

/* The name is made of the command and the launch. */
static struct sockaddr_un name_meeting(uLong command)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *job = getenv("PMIX_NAMESPACE") ?: "";
    uLong sum = crc32_z(command, (const Bytef *)job, strlen(job));

    /* A name that begins with a zero byte is no file, and goes away with its socket. */
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "tprof-%u-%d-%lx", geteuid(),
             getppid(), sum);
    return address;
}

static bool is_ready(int socket, long deadline)
{
    long left = deadline - milliseconds();

    return poll(&(struct pollfd){socket, POLLIN, 0}, 1, left > 0 ? (int)left : 0) > 0;
}

static void send_answer(int socket, enum answer answer)
{
    send(socket, &(unsigned char){(unsigned char)answer}, 1, MSG_NOSIGNAL);
}

static enum answer receive_answer(int socket)
{
    unsigned char answer;

    return recv(socket, &answer, 1, 0) == 1 ? answer : ANSWER_ALONE;
}

static enum answer lead(const struct sockaddr_un *address, size_t others, enum answer answer)
{
    long deadline = milliseconds() + MEETING_MS;
    ARRAY(int) sockets = {0};
    int door = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_open = door >= 0 &&
                   bind(door, (const struct sockaddr *)address, sizeof *address) == 0 &&
                   listen(door, SOMAXCONN) == 0;

    while (is_open && sockets.count < others && is_ready(door, deadline)) {
        int other = accept4(door, NULL, NULL, SOCK_CLOEXEC);

        if (other < 0)
            break;
        if (peer_of(other).uid == geteuid() && is_ready(other, deadline)) {
            enum answer theirs = receive_answer(other);

            answer = theirs < answer ? theirs : answer;
            *ARRAY_ADD(sockets) = other;
        } else {
            close(other);
        }
    }
    if (door >= 0)
        close(door);
    if (sockets.count < others)
        answer = ANSWER_ALONE;
    EACH (other, sockets) {
        send_answer(*other, answer);
        close(*other);
    }
    free(sockets.items);
    return answer;
}

static enum answer follow(const struct sockaddr_un *address, enum answer answer)
{
    for (long deadline = milliseconds() + MEETING_MS; milliseconds() < deadline;) {
        int first = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

        if (first < 0)
            break;
        if (connect(first, (const struct sockaddr *)address, sizeof *address) == 0 &&
            peer_of(first).uid == geteuid()) {
            send_answer(first, answer);
            answer = receive_answer(first);
            close(first);
            return answer;
        }
        close(first);
        poll(NULL, 0, RETRY_MS);
    }
    return ANSWER_ALONE;
}

struct launch launch_meet(char **argv)
{
    const struct launcher *launcher = find_launcher();

    if (launcher == NULL)
        return (struct launch){0};

    long size = number_in(launcher->size), rank = number_in(launcher->rank);
    long local_size = local_size_of(launcher), local_rank = number_in(launcher->local_rank);

    if (size <= 1 || rank < 0 || local_size < 1 || local_rank < 0)
        return (struct launch){0};

    uLong command = sum_command(argv);
    struct sockaddr_un address = name_meeting(command);
    enum answer answer = can_start_mpi(launcher) ? ANSWER_MET_WITH_MPI : ANSWER_MET;

    answer = local_rank == 0 ? lead(&address, local_size - 1, answer) : follow(&address, answer);
    if (answer == ANSWER_ALONE)
        return (struct launch){0};
    return (struct launch){.rank = rank,
                           .size = size,
                           .size_variable = launcher->size,
                           .command = command,
                           .is_open_mpi = launcher == &OPEN_MPI,
                           .can_start_mpi = answer == ANSWER_MET_WITH_MPI,
                           .has_other_hosts = local_size < size,
                           .is_first_of_host = local_rank == 0};
}

/* What the signal handler starts. */
static struct {
    char **arguments;
    ARRAY(char *) environment;
    int hydra; /* the socket to MPICH's launcher, or -1 */
} anew;

/* Hydra takes a process that has begun MPI_Init and ends without this for a failure, and kills all
 * that it has started on the host. It must be able to send its answer. */
static void take_leave_of_hydra(void)
{
    static const char REQUEST[] = "cmd=finalize\n";

    if (send(anew.hydra, REQUEST, sizeof REQUEST - 1, MSG_NOSIGNAL) > 0)
        poll(&(struct pollfd){anew.hydra, POLLRDHUP, 0}, 1, MEETING_MS);
}

static void start_anew(int signal)
{
    static const char WHY[] = "tprof: the other ranks did not start tprof; going on alone\n";

    (void)signal;
    (void)!write(STDERR_FILENO, WHY, sizeof WHY - 1);
    take_leave_of_hydra();
    execve("/proc/self/exe", anew.arguments, anew.environment.items);
    _exit(EXIT_FAILURE);
}

void launch_doubt(const struct launch *launch, char **argv)
{
    const char *size = launch->size_variable;

    anew.arguments = argv;
    anew.hydra = size == HYDRA.size ? (int)number_in("PMI_FD") : -1;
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
