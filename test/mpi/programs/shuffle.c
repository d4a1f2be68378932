/* Splits the world at random, and sends round each part. All ranks draw the same numbers, so each
 * knows the others' places without asking MPI. */
#include "expect.h"

enum {
    RANKS = 7
};

static unsigned draw(unsigned bound)
{
    static unsigned long state = 1;

    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (state >> 33) % bound;
}

static void split_and_send(int tag)
{
    int order[RANKS] = {0}, part[RANKS] = {0}, colours[RANKS], count = 0, own = 0;
    MPI_Comm comm;

    for (int i = 0; i < RANKS; i++) {
        unsigned other = draw(i + 1);

        order[i] = order[other];
        order[other] = i;
        colours[i] = draw(4) == 0;
    }
    for (int i = 0; i < RANKS; i++) {
        own = order[i] == rank ? count : own;
        if (colours[order[i]] == colours[rank])
            part[count++] = order[i];
    }
    check(count > 0);

    int next = (own + 1) % count, last = (own + count - 1) % count;
    MPI_Comm_split(WORLD, colours[rank], own, &comm);
    expect("Comm_split collective CREATE_HANDLE NONE 0 0");
    MPI_Sendrecv_replace(&count, 1, MPI_INT, next, tag, last, tag, comm, MPI_STATUS_IGNORE);
    expect("Sendrecv_replace send %d %d 4", part[next], tag);
    expect("Sendrecv_replace recv %d %d 4", part[last], tag);
}

int main(void)
{
    begin();
    check(size == RANKS);
    for (int round = 0; round < 30; round++)
        split_and_send(round);
    return end();
}
