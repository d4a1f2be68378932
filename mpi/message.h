/* Records point-to-point messages. "Posted" is said of a non-blocking call, and "prepared" of a
 * persistent request. A peer that is MPI_PROC_NULL leaves no record. A message that takes place
 * without a record is counted: see unrecorded.h. */
#ifndef TPROF_MPI_MESSAGE_H
#define TPROF_MPI_MESSAGE_H
#include "mpi/freed.h"
#include "mpi/unrecorded.h"

/* The kind of an ordinary receive's request. */
extern const struct request_kind receive_kind;

void message_sent(const struct mpi_call *call, MPI_Comm comm, int peer, int tag, uint64_t bytes);
void message_received(struct mpi_call *call, MPI_Comm comm, const MPI_Status *status, int result);
void messages_exchanged(struct mpi_call *call, MPI_Comm comm, int peer, int tag, MPI_Count count,
                        MPI_Datatype type, const MPI_Status *status, int result);

void send_posted(const struct mpi_call *call, MPI_Comm comm, int peer, int tag, uint64_t bytes,
                 const MPI_Request *request);
void send_prepared(MPI_Comm comm, int peer, int tag, uint64_t bytes, const MPI_Request *request);
void receive_posted(const struct mpi_call *call, MPI_Comm comm, int peer, int tag,
                    const MPI_Request *request);
void receive_prepared(MPI_Comm comm, int peer, int tag, const MPI_Request *request);

/* One half of MPI_Isendrecv, as the program gave it. */
struct exchange_half {
    int peer, tag;
    uint64_t bytes;
};

#define HALF(peer, tag, count, type) ((struct exchange_half){peer, tag, bytes_of(count, type)})

void exchange_posted(const struct mpi_call *call, MPI_Comm comm, struct exchange_half send,
                     struct exchange_half receive, const MPI_Request *request);

/* Each start of a partitioned request is one message, with the bytes of all its partitions. */
void partitioned_send_prepared(MPI_Comm comm, int peer, int tag, uint64_t bytes,
                               const MPI_Request *request);
void partitioned_receive_prepared(MPI_Comm comm, int peer, int tag, const MPI_Request *request);

/* MPI_Mprobe and MPI_Improbe are recorded as posting a receive. MPI_Mrecv completes that receive,
 * and MPI_Imrecv gives it a request handle. `matched` may be NULL. */
void message_matched(const struct mpi_call *call, MPI_Comm comm, int peer, int tag,
                     MPI_Message message);
struct request *match_take(const MPI_Message *message);
void match_received(struct mpi_call *call, struct request *matched, const MPI_Message *message,
                    const MPI_Status *status, int result);
void match_posted(struct mpi_call *call, struct request *matched, const MPI_Message *message,
                  const MPI_Request *request, int result);

#endif
