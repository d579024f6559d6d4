/* The CUDA runtime and HIP differ in most functions only by their prefix. This folder models those
 * once, and is compiled into each major version (FRONT_MAJOR) of both (FRONT_HIP). */
#pragma once

#include "shims/model/kernel.h"

#ifndef FRONT_MAJOR
#define FRONT_MAJOR 0 /* for linters */
#endif

#ifdef FRONT_HIP
enum { RUNTIME_IS_CUDA = false };
#define RUNTIME_VENDOR WORLD_AMD
#define RUNTIME(need, name, ...) FAKE(need, hip##name, __VA_ARGS__)
#define RUNTIME_AS(need, name, function) FAKE_AS(need, hip##name, function)
#define REGISTRATION(type, name, ...) FAKE_RETURNING(type, NEEDS_NOTHING, __hip##name, __VA_ARGS__)
#else
enum { RUNTIME_IS_CUDA = true };
#define RUNTIME_VENDOR WORLD_NVIDIA
#define RUNTIME(need, name, ...) FAKE(need, cuda##name, __VA_ARGS__)
#define RUNTIME_AS(need, name, function) FAKE_AS(need, cuda##name, function)
#define REGISTRATION(type, name, ...) FAKE_RETURNING(type, NEEDS_NOTHING, __cuda##name, __VA_ARGS__)
#endif

/* Finds the kernel that a host function, or a kernel's own handle, stands for. */
int runtime_kernel(struct symbol **kernel, const void *function);

/* The handler of …LaunchKernel. */
int runtime_launch_kernel(const void *function, struct dim3 grid, struct dim3 block,
                          void **arguments, size_t shared, const struct stream *stream);

/* Each front supplies this: the error that it gives for a kernel with no code for the GPU. */
int runtime_no_image_error(void);
