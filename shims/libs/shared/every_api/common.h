/* Functions that the CUDA runtime, the CUDA driver and HIP all have, with the same parameters.
 * This folder is compiled into each of them, under its prefix. */
#pragma once

#include "shims/model/stream.h"

#if defined FRONT_HIP
#define COMMON_VENDOR WORLD_AMD
#define COMMON(need, name, ...) FAKE(need, hip##name, __VA_ARGS__)
#define COMMON_AS(need, name, function) FAKE_AS(need, hip##name, function)
#elif defined FRONT_DRIVER
#define COMMON_VENDOR WORLD_NVIDIA
#define COMMON(need, name, ...) FAKE(need, cu##name, __VA_ARGS__)
#define COMMON_AS(need, name, function) FAKE_AS(need, cu##name, function)
#else
#define COMMON_VENDOR WORLD_NVIDIA
#define COMMON(need, name, ...) FAKE(need, cuda##name, __VA_ARGS__)
#define COMMON_AS(need, name, function) FAKE_AS(need, cuda##name, function)
#endif
