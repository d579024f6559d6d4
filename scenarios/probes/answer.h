/* Probes answer in text, so that one expectation covers a result or its status and reason. */
#pragma once

#include <devcap/devcap.h>

/* `text` for DEVCAP_OK, and otherwise "INVALID: the reason". Valid until the next call. */
const char *answer(devcap_status status, const char *text);
