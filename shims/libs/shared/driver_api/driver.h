/* HIP copies much of the CUDA driver API. This folder models those functions once, and is compiled
 * into libcuda and each libamdhip64. `suffix` is what CUDA alone adds to the name. */
#pragma once

#include "shims/libs/shared/every_api/common.h"

#ifdef FRONT_HIP
#define DRIVER(need, name, suffix, ...) FAKE(need, hip##name, __VA_ARGS__)
#define DRIVER_AS(need, name, suffix, function) FAKE_AS(need, hip##name, function)
#else
#define DRIVER(need, name, suffix, ...) FAKE(need, cu##name##suffix, __VA_ARGS__)
#define DRIVER_AS(need, name, suffix, function) FAKE_AS(need, cu##name##suffix, function)
#endif

/* For a function whose _v2 form takes the same parameters as the first. */
#define DRIVER_BOTH(need, name, function)                                                          \
    COMMON_AS(need, name, function);                                                               \
    COMMON_AS(need, name##_v2, function)
