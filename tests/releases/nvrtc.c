/* Passes for NVRTC MAJOR.MINOR and cannot compile, so a binary can only come from the cache. */

#ifndef MAJOR
#define MAJOR 13
#define MINOR 0
#endif

static const int archs[] = {75, 80, 86, 89, 90, 100, 110, 120};
enum { ARCH_COUNT = sizeof archs / sizeof *archs };

int nvrtcVersion(int *major, int *minor)
{
    *major = MAJOR;
    *minor = MINOR;
    return 0;
}

int nvrtcGetNumSupportedArchs(int *count)
{
    *count = ARCH_COUNT;
    return 0;
}

int nvrtcGetSupportedArchs(int *supported)
{
    for (int i = 0; i < ARCH_COUNT; i++)
        supported[i] = archs[i];
    return 0;
}

const char *nvrtcGetErrorString(void)
{
    return "the stand-in was asked to compile";
}

#define REFUSED(name)                                                                              \
    int name(void)                                                                                 \
    {                                                                                              \
        return 1;                                                                                  \
    }
REFUSED(nvrtcCreateProgram)
REFUSED(nvrtcDestroyProgram)
REFUSED(nvrtcCompileProgram)
REFUSED(nvrtcGetProgramLogSize)
REFUSED(nvrtcGetProgramLog)
REFUSED(nvrtcGetPTXSize)
REFUSED(nvrtcGetPTX)
REFUSED(nvrtcGetCUBINSize)
REFUSED(nvrtcGetCUBIN)
