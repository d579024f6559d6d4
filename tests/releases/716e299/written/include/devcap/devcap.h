/* libdevcap: may this kernel run on this device? Link with -ldevcap; no GPU library is linked.
 *
 * Every function is thread-safe. None aborts, exits, or leaves an error of its own for the next
 * cudaGetLastError(). One that returns false, NULL or a status other than DEVCAP_OK leaves the
 * reason for devcap_why(). */
#ifndef DEVCAP_DEVCAP_H
#define DEVCAP_DEVCAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define DEVCAP_API extern "C" __attribute__((visibility("default")))
#else
#define DEVCAP_API __attribute__((visibility("default")))
#endif

typedef enum devcap_status {
    DEVCAP_OK,
    DEVCAP_UNAVAILABLE,     /* the machine cannot do it: no device, no library, a failed GPU call */
    DEVCAP_INVALID,         /* a malformed argument or file, or one past a limit */
    DEVCAP_NOT_FOUND,       /* no such operator, implementation or solution */
    DEVCAP_NOT_IMPLEMENTED, /* no override applies, or no formula counts this operator */
    DEVCAP_PRECONDITION,    /* devcap_call() failed */
    DEVCAP_OVERFLOW,        /* a number does not fit in 64 bits */
    DEVCAP_COMPILE_FAILED,
    DEVCAP_IO_ERROR,
    DEVCAP_NO_MEMORY,
} devcap_status;

/* Why this thread's latest refusal or failure happened; "" before the first. Like errno, it means
 * nothing after a success. Valid until the thread's next call into the library. */
DEVCAP_API const char *devcap_why(void);

/* Sets devcap_why() and returns `status`: for your own kernels and conditions. */
DEVCAP_API devcap_status devcap_fail(devcap_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The machine. The first use opens a runtime: one that the process has loaded already, or else the
 * first of CUDA 13 and 12 and HIP 7, 6 and 5 that finds a device. Successes are cached, and
 * failures are tried again. */

typedef enum devcap_backend {
    DEVCAP_BACKEND_NONE,
    DEVCAP_BACKEND_CUDA,
    DEVCAP_BACKEND_HIP,
} devcap_backend;

typedef struct devcap_device {
    char name[256];
    char arch[256]; /* "sm_110", or "gfx942:sramecc+:xnack-" */
    int major, minor;
    int multiprocessors;
    bool integrated;
    uint64_t memory; /* bytes */
} devcap_device;

DEVCAP_API bool devcap_is_available(void);
DEVCAP_API devcap_backend devcap_get_backend(void);
DEVCAP_API const char *devcap_runtime_name(void); /* "libcudart.so.13", or NULL */
DEVCAP_API int devcap_device_count(void);         /* 0 on failure */
DEVCAP_API int devcap_current_device(void);       /* never cached; -1 on failure */
DEVCAP_API devcap_status devcap_get_device(int index, devcap_device *device);

/* Forgets the chosen runtime and what is cached about devices. */
DEVCAP_API void devcap_reset(void);

/* Predicates on a tensor. */

typedef enum devcap_device_type {
    DEVCAP_CPU,
    DEVCAP_GPU, /* a CUDA or a HIP device: frameworks call both "cuda" */
    DEVCAP_OTHER,
} devcap_device_type;

enum { DEVCAP_META = 1, DEVCAP_FAKE = 2, DEVCAP_FUNCTIONAL = 4 };

typedef struct devcap_tensor {
    devcap_device_type device_type;
    int device_index;
    unsigned flags;                      /* DEVCAP_META, DEVCAP_FAKE, DEVCAP_FUNCTIONAL */
    const struct devcap_tensor *wrapped; /* what a wrapper or subclass holds, or NULL */
    void *data;                          /* yours */
} devcap_tensor;

/* Whether the tensor is on an NVIDIA device whose major version is one of `majors`. The list is no
 * minimum: 11.0 fails {9, 10, 12}. AMD's devices always fail, whatever numbers they report. */
DEVCAP_API bool devcap_device_ok(const devcap_tensor *tensor, const int *majors, size_t count);

/* Whether the tensor is on this thread's current device, where a launch would go. */
DEVCAP_API bool devcap_on_current_device(const devcap_tensor *tensor);

/* Whether the tensor is meta, fake or functional, or wraps a fake one. Touches no device. */
DEVCAP_API bool devcap_is_traced(const devcap_tensor *tensor);

/* A shared library that is opened at its first use and then kept. A failed load is retried.
 *     static devcap_library cublas = {"libcublas.so.13"}; */
typedef struct devcap_library {
    const char *name;
    void *handle; /* NULL until it is loaded */
} devcap_library;

DEVCAP_API void *devcap_library_symbol(devcap_library *library, const char *symbol);

#endif
