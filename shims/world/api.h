/* Facts about the vendors' APIs, read from the tables in this folder. Everything is static data. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum api { API_CUDART, API_CUDA, API_NVML, API_HIP, API_COUNT };

/* FUNCTION_cudaGetDevice… FUNCTION_COUNT: one id per exported name, over all APIs and versions. */
#include "shims/world/function_ids.h"

/* PROP_multiProcessorCount… PROP_COUNT: one slot per number that describes a device. An array such
 * as maxThreadsDim takes consecutive slots. */
#include "shims/world/property_ids.h"

enum api_role {
    API_ROLE_CALL,       /* returns the API's error code */
    API_ROLE_LAST_ERROR, /* …GetLastError, …PeekAtLastError: returns an earlier call's code */
    API_ROLE_TEXT,       /* returns or writes an error's name or description */
    API_ROLE_REGISTER,   /* called by compiler-generated code: registration, launch configuration */
    API_ROLE_VALUE,      /* returns something that is no error code */
};

enum api_kind {
    API_INT,       /* int or enum */
    API_SIZE,      /* 64-bit unsigned */
    API_POINTER,   /* a pointer or handle that is only passed in, or a word of a by-value struct */
    API_STRING,    /* const char * */
    API_DEVICE,    /* an ordinal, a CUdevice or an nvmlDevice_t */
    API_ATTRIBUTE, /* a device attribute */
    API_DIM3,      /* x and y */
    API_DIM3_Z,
    API_OUT_INT,  /* int *, unsigned *, enum *: always written, never read */
    API_OUT_SIZE, /* size_t *, unsigned long long * */
    API_OUT_POINTER,
    API_OUT_STRUCT, /* `size` bytes */
    API_OUT_TEXT,   /* char *, whose length is the nearest integer parameter */
};

enum { API_MAX_WORDS = 16 };

/* One machine word of a call's arguments: a dim3 takes two. Floating arguments are left out. */
struct api_parameter {
    uint8_t kind;
    uint16_t size;
};

struct api_function {
    const char *name;
    const char *plain_name; /* without _vN, _ptsz, _ptds, R0600 and R0000 */
    uint8_t api;
    uint8_t role;
    uint8_t parameter_count;
    const struct api_parameter *parameters;
    const int *errors; /* plausible errors, the likeliest first; ends with 0 */
};

/* `id` is below FUNCTION_COUNT. The table holds no pointers, so it costs nothing to load. */
struct api_function api_function(unsigned id);

/* The id of an exact name, or -1. */
int api_function_id(const char *name);

/* The releases that export a function are since <= release < until, as 1000 * major + 10 * minor:
 * the runtime's for cudart and HIP, the driver's CUDA version for libcuda and NVML. */
bool api_function_exported(unsigned id, int release);

static inline bool api_within(int release, int since, int until)
{
    return release >= since && (!until || release < until);
}

enum { API_ENTRY_UNKNOWN = -1, API_ENTRY_TOO_NEW = -2 };

/* The id of what cuGetProcAddress gives for a plain name, to a caller built for `version`. */
int api_driver_entry(const char *name, int version, bool per_thread);

struct api_error {
    int code;
    const char *name;
    const char *text;
    bool sticky;
};

/* Fills `error` with the index-th error of the API, success included. False past the last. */
bool api_error_at(enum api api, unsigned index, struct api_error *error);

/* Finds a code as `release` knows it; 0 stands for the newest release. */
bool api_error_find(enum api api, int release, int code, struct api_error *error);

/* The code of a function that is not supported. */
int api_not_supported(enum api api);

struct api_attribute {
    int number;
    const char *name;
    int property; /* a PROP_ slot */
};

bool api_attribute_at(enum api api, unsigned index, struct api_attribute *attribute);

/* The slot behind an attribute, or -1 if `release` (0: the newest) has no such attribute. */
int api_attribute_property(enum api api, int release, int number);

struct api_property {
    const char *name;
    unsigned slot;
    unsigned count; /* 1, or an array's length */
};

bool api_property_at(unsigned index, struct api_property *property);

enum api_layout {
    API_LAYOUT_CUDA11, /* libcudart.so.12's unsuffixed cudaGetDeviceProperties */
    API_LAYOUT_CUDA12,
    API_LAYOUT_CUDA13,
    API_LAYOUT_HIP5, /* also R0000 */
    API_LAYOUT_HIP6, /* R0600, in HIP 6 and 7 */
    API_LAYOUT_COUNT
};

enum { API_LAYOUT_MAX_SIZE = 1472 };

struct world_device;

size_t api_layout_size(enum api_layout layout);

/* Writes a device as the vendor's properties struct. */
void api_layout_write(enum api_layout layout, const struct world_device *device, void *out);

/* The reverse: sets the name, UUID, gfx name and those properties that the struct holds. */
void api_layout_read(enum api_layout layout, const void *in, struct world_device *device);
