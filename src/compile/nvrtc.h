/* NVRTC, opened at first use. */
#pragma once

#include <devcap/compile.h>

enum { NVRTC_MAX_ARCHS = 128 };

struct nvrtc {
    int major, minor;
    int archs[NVRTC_MAX_ARCHS]; /* ascending */
    int arch_count;             /* at least 1 */
    char build[64];             /* tells one build of this version from another */
};

/* NULL if it cannot be loaded, which is tried again next time. */
const struct nvrtc *nvrtc_get(void);

/* After nvrtc_get(). `source` has its name and all its options, the target's among them. Sets
 * `*binary`, or with DEVCAP_COMPILE_FAILED `*error`. */
devcap_status nvrtc_compile(const devcap_source *source, const devcap_target *target,
                            devcap_binary **binary, devcap_compile_error **error);
