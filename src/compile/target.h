#pragma once

#include <devcap/compile.h>

/* For a devcap_source's `arch`, which may be NULL. */
devcap_status target_choose(const char *arch, devcap_target *target);
