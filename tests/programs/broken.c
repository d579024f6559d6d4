/* Prints what a runtime answers, and leaves in its outputs, on a machine without a GPU. */
#include <stdbool.h>
#include <stdio.h>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define API(name) hip##name
typedef hipDeviceProp_t properties_type;
#else
#include <cuda_runtime_api.h>
#define API(name) cuda##name
typedef struct cudaDeviceProp properties_type;
#endif

#define SHOW(name, ...)                                                                            \
    do {                                                                                           \
        value = properties.major = -7;                                                             \
        int error = API(name)(__VA_ARGS__);                                                        \
        printf("%s(%s) = %d %s, %s; %d %d\n", #name, #__VA_ARGS__, error,                          \
               API(GetErrorName)(error), API(GetErrorString)(error), value, properties.major);     \
    } while (0)

int main(void)
{
    properties_type properties;
    void *memory = NULL;
    int value;

    SHOW(GetLastError);
    SHOW(GetDeviceCount, &value);
    SHOW(PeekAtLastError);
    SHOW(GetLastError);
    SHOW(GetLastError);
    SHOW(GetDevice, &value);
    SHOW(GetDevice, NULL);
    SHOW(SetDevice, 0);
    SHOW(GetDeviceProperties, &properties, 0);
    SHOW(DeviceGetAttribute, &value, 1, 0);
    SHOW(Malloc, &memory, 8);
    SHOW(Free, NULL);
    SHOW(DeviceSynchronize);
    SHOW(DeviceReset);
    SHOW(StreamSynchronize, NULL);
    SHOW(GetDeviceCount, NULL);
    SHOW(DriverGetVersion, &value);
    SHOW(RuntimeGetVersion, &value);
    SHOW(DriverGetVersion, NULL);
    SHOW(RuntimeGetVersion, NULL);
    for (int code = -1; code < 1100; code++)
        printf("%d %s %s\n", code, API(GetErrorName)(code), API(GetErrorString)(code));
    return 0;
}
