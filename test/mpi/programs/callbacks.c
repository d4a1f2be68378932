/* Calls MPI from each kind of callback, on two ranks. It is built as a library, like HDF5. Each
 * rank writes 1,000 bytes to late.RANK and 65,536 to shared.dat while MPI_Finalize runs. */
#include "expect.h"

#include <setjmp.h>

static MPI_File shared;
static jmp_buf recovery;
static int reductions;

static void exchange(MPI_Comm comm, int words)
{
    int buffer[16] = {0};

    MPI_Sendrecv_replace(buffer, words, MPI_INT, 1 - rank, 0, 1 - rank, 0, comm, MPI_STATUS_IGNORE);
}

static int copy(MPI_Comm comm, int key, void *extra, void *value, void *copied, int *flag)
{
    (void)key;
    check(extra == &shared);
    exchange(comm, 1);
    *(void **)copied = value;
    *flag = 1;
    return MPI_SUCCESS;
}

/* A communicator may still be used while its attributes are deleted. */
static int delete_inner(MPI_Comm comm, int key, void *inner, void *extra)
{
    (void)key;
    (void)extra;
    exchange(comm, 2);
    MPI_Barrier(comm);
    return *(MPI_Comm *)inner != MPI_COMM_NULL ? MPI_Comm_free(inner) : MPI_SUCCESS;
}

static void attributes(void)
{
    MPI_Comm first, second, inner;
    int key;

    MPI_Comm_dup(WORLD, &first);
    MPI_Comm_dup(WORLD, &inner);
    MPI_Comm_create_keyval(copy, delete_inner, &key, &shared);
    MPI_Comm_set_attr(first, key, &inner);
    MPI_Comm_dup(first, &second);
    MPI_Comm_free(&second);
    MPI_Comm_free(&first);
}

static void add(void *from, void *to, int *count, MPI_Datatype *type) /* NOLINT: MPI's type */
{
    int bytes = 0;

    MPI_Type_size(*type, &bytes);
    check(*count == 1 && bytes == sizeof(int));
    *(int *)to += *(int *)from;
    reductions++;
}

static void reduction(void)
{
    int one = 1, sum = 0;
    MPI_Op op;

    MPI_Op_create(add, 1, &op);
    MPI_Allreduce(&one, &sum, 1, MPI_INT, op, WORLD);
    MPI_Reduce_local(&one, &sum, 1, MPI_INT, op);
    check(sum == 3);
    expect("%d", reductions);
}

static void on_error(MPI_Comm *comm, int *error, ...) /* NOLINT: MPI's type */
{
    static int errors;

    exchange(*comm, 4);
    if (errors++ > 0)
        longjmp(recovery, *error);
}

static void errors(void)
{
    MPI_Errhandler handler;

    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Send(NULL, 0, MPI_INT, 99, 0, WORLD); /* with MPICH 5.0, this then returns no error */
    if (setjmp(recovery) == 0)
        check(MPI_Send(NULL, 0, MPI_INT, 99, 0, WORLD) < 0);
}

static int query(void *state, MPI_Status *status)
{
    (void)state;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, 0);
}

static int release(void *state)
{
    (void)state;
    exchange(WORLD, 8);
    return MPI_SUCCESS;
}

static int cancel(void *state, int is_complete)
{
    return state != NULL || !is_complete;
}

static void generalised_request(void)
{
    MPI_Request request;

    MPI_Grequest_start(query, release, cancel, NULL, &request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT: the checker knows no such request */
}

static int flush(MPI_Comm comm, int key, void *value, void *extra)
{
    static char data[65536];
    FILE *late = fopen(rank == 0 ? "late.0" : "late.1", "w");

    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    check(fwrite(data, 1, 1000, late) == 1000 && fclose(late) == 0);
    MPI_File_write_at_all(shared, rank * 65536L, data, 65536, MPI_BYTE, MPI_STATUS_IGNORE);
    return MPI_File_close(&shared);
}

int main(void)
{
    int key;

    begin();
    attributes();
    reduction();
    errors();
    generalised_request();
    MPI_File_open(WORLD, "shared.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &shared);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, flush, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    return end();
}
