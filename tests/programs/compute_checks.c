/* What --compute asks of the model, without Python. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define dim3 models_dim3
#include "shims/model/compute.h"
#undef dim3

#include "skip_a_kernel.h"

enum { PAGE = 2 << 20 };

static const CUmemAllocationProp plain = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                          .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};

static char *allocated(void)
{
    void *memory;

    OK(cudaMalloc(&memory, 8));
    return memory;
}

CHECK(a_claimed_launch_outdates_nothing, "h100")
{
    char *memory = allocated();
    struct claim *claim = compute_claim();

    claim->is_open = true;
    skip_a_kernel();
    IS(claim->launches, 1);
    IS(compute_has_skipped(), false);
    *claim = (struct claim){0};
    skip_a_kernel();
    IS(compute_is_known(memory, 1), false);
    compute_mark(memory, 4, true);
    IS(compute_is_known(memory, 4), true);
    IS(compute_is_known(memory, 5), false);
}

static void *launch(void *unused)
{
    OK(cudaSetDevice(0));
    skip_a_kernel();
    return unused;
}

CHECK(a_claim_does_not_cover_another_thread, "h100")
{
    char *memory = allocated();
    pthread_t thread;

    compute_claim()->is_open = true;
    OK(pthread_create(&thread, NULL, launch, NULL));
    OK(pthread_join(thread, NULL));
    IS(compute_claim()->launches, 0);
    IS(compute_is_known(memory, 8), false);
}

CHECK(a_claim_does_not_cover_a_forked_child, "h100")
{
    int status;

    compute_claim()->is_open = true;
    if (!fork()) {
        launch(NULL);
        _exit(compute_claim()->launches);
    }
    wait(&status);
    OK(status);
    IS(compute_has_skipped(), true);
    IS(compute_claim()->is_open, true);
}

CHECK(the_host_reaches_what_is_allocated_and_no_more, "h100")
{
    char *memory = allocated(), text[8];

    strcpy(compute_bytes(memory + 2, 6), "right");
    OK(cudaMemcpy(text, memory + 2, 6, cudaMemcpyDeviceToHost));
    OK(strcmp(text, "right"));
    IS(compute_bytes(memory + 2, 7), NULL);
    IS(compute_bytes(text, 8), NULL);
    OK(cudaFree(memory));
    IS(compute_bytes(memory, 8), NULL);
}

CHECK(a_gpu_that_reaches_pageable_memory_computes_there, "gh200")
{
    char text[8] = "";

    allocated();
    IS(compute_bytes(text, 8), text);
}

static void map(CUdeviceptr address, CUmemGenericAllocationHandle physical)
{
    const CUmemAccessDesc grant = {plain.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

    OK(cuMemMap(address, PAGE, 0, physical, 0));
    OK(cuMemSetAccess(address, PAGE, &grant, 1));
}

static char byte_at(CUdeviceptr address)
{
    char value;

    OK(cuMemcpyDtoH(&value, address, 1));
    return value;
}

CHECK(mappings_that_adjoin_are_one_range_and_take_their_bytes_along, "h100")
{
    CUmemGenericAllocationHandle physical[3];
    CUdeviceptr range;

    OK(cudaSetDevice(0));
    OK(cuMemAddressReserve(&range, 4 * (size_t)PAGE, 0, 0, 0));
    for (int i = 0; i < 3; i++)
        OK(cuMemCreate(&physical[i], PAGE, &plain, 0));
    const CUdeviceptr second = range + PAGE, alias = second + 2 * (size_t)PAGE;
    map(range, physical[1]);
    IS(compute_bytes((void *)(second - 1), 2), NULL);
    map(second, physical[0]);
    map(alias, physical[0]);
    memset(compute_bytes((void *)(second - 1), 2), 7, 2);
    IS(byte_at(second - 1) + byte_at(second) + byte_at(alias), 21);
    OK(cuMemUnmap(second, PAGE));
    map(second, physical[2]);
    IS(byte_at(second), 0);
    IS(byte_at(alias), 7);
    OK(cuMemUnmap(range, 2 * (size_t)PAGE));
    map(second, physical[1]);
    IS(byte_at(second + PAGE - 1), 7);
}

CHECK(a_probe_for_fabric_handles_fails_only_when_it_allocates, "h100")
{
    CUmemAllocationProp fabric = plain;
    CUmemGenericAllocationHandle physical;
    size_t size;

    OK(cudaSetDevice(0));
    fabric.requestedHandleTypes = CU_MEM_HANDLE_TYPE_FABRIC;
    OK(cuMemGetAllocationGranularity(&size, &fabric, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
    IS(cuMemCreate(&physical, size, &fabric, 0), CUDA_ERROR_NOT_SUPPORTED);
}

CHECK(a_job_that_cannot_be_made_counts_as_a_skipped_kernel, "h100")
{
    char *memory = allocated();

    compute_put_off(WORLD_NVIDIA, 0, NULL, memory);
    IS(compute_is_known(memory, 8), false);
}
