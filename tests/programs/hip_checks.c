/* HIP 5, as a program built with Debian's headers sees it. */
#include <stdbool.h>

#include <hip/hip_runtime_api.h>

#include "checks.h"

CHECK(an_mi250x_also_says_9_0, "mi250x")
{
    hipDeviceProp_t properties;
    int warp;

    OK(hipGetDeviceProperties(&properties, 0));
    IS(properties.major * 10 + properties.minor, 90);
    IS(strncmp(properties.gcnArchName, "gfx90a:", 7), 0);
    OK(hipDeviceGetAttribute(&warp, hipDeviceAttributeWarpSize, 0));
    IS(warp, 64);
    IS(properties.warpSize, 64);
}

CHECK(a_success_erases_the_last_error, "mi300x")
{
    IS(hipSetDevice(3), hipErrorInvalidDevice);
    IS(hipPeekAtLastError(), hipErrorInvalidDevice);
    OK(hipSetDevice(0));
    OK(hipGetLastError());
}

CHECK(an_nvidia_machine_has_no_device_and_a_count_of_zero, "h100")
{
    int count = 7;

    IS(hipGetDeviceCount(&count), hipErrorNoDevice);
    IS(count, 0);
}

CHECK(memory_moves_and_tells_what_it_is, "mi300x:memory=1GiB")
{
    hipPointerAttribute_t found;
    char text[4], *memory;

    IS(hipMalloc((void **)&memory, 2ULL << 30), hipErrorOutOfMemory);
    OK(hipMalloc((void **)&memory, 4));
    OK(hipMemcpyHtoD(memory, "abc", 4));
    OK(hipMemsetD8(memory, 'x', 1));
    OK(hipMemcpy(text, memory, 4, hipMemcpyDeviceToHost));
    IS(strcmp(text, "xbc"), 0);
    OK(hipPointerGetAttributes(&found, memory));
    IS(found.memoryType, hipMemoryTypeDevice);
    IS(hipPointerGetAttributes(&found, text), hipErrorInvalidValue);
}
