/* Holds what one step did against what it was expected to do. */
#pragma once

#include "harness/judge/trial.h"
#include "harness/process/remote.h"

enum standard {
    STANDARD_OWN,
    STANDARD_ON_FAULT, /* the swept fault fired inside the step */
    STANDARD_EITHER,   /* it fired before */
};

struct evidence {
    const struct step *step;
    struct message *reply; /* a REPLY_DONE; not read for a `fault` step */
    const struct remote *remote;
    const struct world *world;
    GArray *counts_before; /* of guint64 */
};

/* Fills `counts_before`. Call it before the step runs. */
void judge_prepare(const struct evidence *evidence);

/* On failure sets the trial's outcome and says why. `allowed` is of enum allow. */
gboolean judge_step(struct trial *trial, const struct evidence *evidence, enum standard standard,
                    unsigned allowed);

/* Likewise for the reply to a case's `setup`. */
gboolean judge_setup(struct trial *trial, struct message *reply);

/* "device_ok", "the Python step" or "./app", for messages. */
const char *judge_subject(const struct step *step);
