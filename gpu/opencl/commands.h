/* Hands an enqueued command to gpu/device.h. Every handler of a command has this shape:
 *
 *     struct submission submission = submission_begin(queue, is_blocking, event);
 *     cl_int error = runtime.clEnqueue…(…, submission_event(&submission));
 *
 *     if (submission_end(&submission, error))
 *         submit_transfer(&submission, …);
 *
 * So a handler reads only arguments that the runtime has accepted. */
#ifndef TPROF_GPU_OPENCL_COMMANDS_H
#define TPROF_GPU_OPENCL_COMMANDS_H
#include "gpu/opencl/opencl.h"

/* The parameters that end each clEnqueue function, and the arguments to pass on for them. */
#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENT_ARGUMENTS(submission) wait_count, wait_list, submission_event(&(submission))

struct submission {
    cl_command_queue queue;
    cl_event *program_event, own_event;
    bool is_wanted, is_blocking;
    uint64_t called, returned;
};

struct submission submission_begin(cl_command_queue queue, bool is_blocking, cl_event *event);

/* Where the runtime is to store the command's event. */
cl_event *submission_event(struct submission *submission);

/* If this returns true, one of the next two must follow. */
bool submission_end(struct submission *submission, cl_int error);
void submit_kernel(struct submission *submission, const char *name, struct device_work work);
void submit_transfer(struct submission *submission, enum device_operation operation,
                     uint64_t bytes);

#endif
