/* Device code: fat binaries, cubins and PTX; AMD's offload bundles and code objects. Decides which
 * part a GPU can run, and looks inside it. With a size, any bytes are safe. */
#pragma once

#include "shims/world/status.h"
#include "shims/world/world.h"

enum image_form {
    IMAGE_ELF,
    IMAGE_PTX,
    IMAGE_OPAQUE, /* compressed, so that only its target is known */
};

struct image {
    enum image_form form;
    const char *bytes;
    size_t size;
    int ptx_version, binary_version; /* 10 * major + minor, as function attributes give them */
};

struct image_symbol {
    size_t size;         /* of a variable; of a kernel, its static shared memory */
    const void *initial; /* a variable's bytes, or NULL for zeros */
    int registers;       /* 0 if unknown */
};

/* Skips the wrapper that compilers put around the images that they register. */
const void *image_unwrap(const void *bytes);

/* The size that an unwrapped image gives itself. */
size_t image_size(const void *bytes);

/* Returns an enum status. `driver` is the CUDA release whose compiler would take PTX. */
int image_choose(const void *bytes, size_t size, const struct world_device *device, int driver,
                 struct image *chosen);

/* Finds a kernel or a variable. In an opaque image every kernel is found, and no variable. */
bool image_find(const struct image *image, const char *name, bool is_kernel,
                struct image_symbol *symbol);

/* The vendors' halves of the above. */
size_t image_cuda_size(const char *bytes);
size_t image_amd_size(const char *bytes);
int image_cuda_choose(const char *bytes, size_t size, const struct world_device *device, int driver,
                      struct image *chosen);
int image_amd_choose(const char *bytes, size_t size, const struct world_device *device,
                     struct image *chosen);
