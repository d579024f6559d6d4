/* The CUDA runtime, the CUDA driver and HIP have many functions that differ only in name. The
 * folders here model those once, and are compiled into each library whose build.mk names them:
 *
 *   every_api/    all three
 *   runtime_api/  the CUDA runtime and HIP
 *   driver_api/   the CUDA driver and HIP
 *
 * A handler spells out all its names, so that a search finds it. These pick the library's own. */
#pragma once

#include "shims/gate/fake.h"

#if defined FRONT_HIP
#define EVERY(cudart, cuda, hip) hip
#elif defined FRONT_CUDA
#define EVERY(cudart, cuda, hip) cuda
#else
#define EVERY(cudart, cuda, hip) cudart
#endif

#define RUNTIMES(cudart, hip) EVERY(cudart, , hip)
#define DRIVERS(cuda, hip) EVERY(, cuda, hip)
#define CUDA_ONLY(cudart, cuda) EVERY(cudart, cuda, )
