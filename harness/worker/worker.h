/* A warm worker. Its host, main.c or worker.py, owns the loop, because Python must do its own
 * forking. runner/protocol.h has the conversation. */
#pragma once

#include <sys/types.h>

#include "harness/process/channel.h"
#include "harness/process/protocol.h"

#define WORKER_EXPORT __attribute__((visibility("default")))

enum worker_duty { WORKER_FORK, WORKER_PYTHON };

WORKER_EXPORT void worker_start(void);

/* Serves requests until one needs the host. Ends the process when its work is over. */
WORKER_EXPORT enum worker_duty worker_serve(void);

/* Takes what fork() returned, on both sides. The parent returns when the case is gone. */
WORKER_EXPORT void worker_forked(pid_t child);

/* For WORKER_PYTHON: the request's next field, and the answer. */
WORKER_EXPORT const char *worker_field(void);
WORKER_EXPORT void worker_answer(enum reply_kind kind, int number, const char *summary,
                                 const char *text, const char *traceback);

/* The requests that need no host. Each fills `reply`, which starts as an empty REPLY_DONE. */
void worker_load(struct message *request, struct message *reply);
void worker_call(struct message *request, struct message *reply);
void worker_run(struct message *request, struct message *reply);

/* Looks a call's function up before the fork, so that no case has to. */
void worker_anticipate(struct message *request);

void worker_refuse(struct message *reply, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Zeroed. A worker without memory ends, which the harness reports. */
void *worker_allocate(size_t size);
