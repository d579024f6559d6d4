/* Completes a result once its last step has been judged. */
#pragma once

#include "harness/judge/stack.h"
#include "harness/judge/trial.h"
#include "harness/process/remote.h"

struct closing {
    struct session *session;
    const struct remote *remote; /* or NULL */
    struct symbols *symbols;
    unsigned allowed;
    const char *unseen_program; /* one that ran without the loader's modules, or NULL */
    gboolean ran_every_step, swept_fired;
};

/* Adds the world's findings, applies xfail, and for all but a plain pass adds the details. */
void closing_apply(struct trial *trial, const struct closing *closing);
