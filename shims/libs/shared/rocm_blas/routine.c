/* Checks a routine's arguments in rocBLAS's order, and skips its work. */
#include "shims/libs/shared/rocm_blas/routine.h"

#include <string.h>

#include "shims/libs/shared/rocm/targets.h"
#include "shims/libs/shared/rocm_blas/types.h"

enum { OP_N = 111, UPPER = 121, FULL = 123, NON_UNIT = 131, LEFT = 141, BOTH_SIDES = 143 };
enum { HIPBLAS_DEFAULT_ALGORITHM = 160 };

const struct math_library math_library = {
    .footprint = ROCBLAS_FOOTPRINT,
    .no_gpu = FAILED,
    .full_gpu = BLAS_CODE(memory_error, ALLOC_FAILED),
    .earlier_failure = FAILED,
};

struct call {
    const struct rocm_handle *handle;
    size_t scalar_size;
    uint32_t has;      /* a bit for each role */
    int64_t of[ROLES]; /* for a role that it lacks, a value that passes every check */
};

static bool has(const struct call *call, enum role role)
{
    return call->has >> role & 1;
}

static bool is_among(int64_t value, int first, int count)
{
    return value >= first && value < first + count;
}

static int describe(struct call *call, const uint8_t *roles, unsigned count, const uintptr_t *words)
{
    int64_t *of = call->of;

    *call = (struct call){.of = {[SIDE] = LEFT, UPPER, NON_UNIT, OP_N, OP_N, 1, 1, 1, 1}};
    for (unsigned i = 0; i < count; i++) {
        of[roles[i]] = (int64_t)words[i];
        call->has |= 1U << roles[i];
    }
    if (!has(call, D)) {
        of[D] = of[C];
        of[LDD] = of[LDC];
        of[DTYPE] = of[CTYPE];
    }
    call->scalar_size = !has(call, COMPUTE) ? types_named_scalar_size()
                        : of[CTYPE] == of[DTYPE]
                            ? types_scalar_size(of[ATYPE], of[BTYPE], of[CTYPE], of[COMPUTE])
                            : 0;
    if (!(call->handle = object_body((void *)of[OWNER], HANDLE)))
        return NO_HANDLE;
    if (!is_among(of[SIDE], LEFT, 3) || !is_among(of[UPLO], UPPER, 3) ||
        !is_among(of[DIAG], NON_UNIT, 2) || !is_among(of[TRANSA], OP_N, 3) ||
        !is_among(of[TRANSB], OP_N, 3) ||
        (has(call, ALGO) && of[ALGO] != HIPBLAS_DEFAULT_ALGORITHM))
        return BAD_ENUM;
    /* These are of their enums, and of no use to a routine. */
    return of[SIDE] == BOTH_SIDES || of[UPLO] == FULL ? front_code(STATUS_INVALID_VALUE) : 0;
}

/* Reads it as the real library does, so that a device's address crashes here too. */
static bool is_known_zero(const struct call *call, enum role scalar)
{
    const volatile char *bytes = (const char *)call->of[scalar];
    char any = 0;

    if (!bytes || call->handle->pointer_mode != POINTERS_ON_HOST)
        return false;
    for (size_t i = 0; i < call->scalar_size; i++)
        any |= bytes[i];
    return !any;
}

static bool lacks(const struct call *call, enum role role)
{
    return has(call, role) && !call->of[role];
}

/* An operand that a factor of zero cancels may be NULL. */
static bool has_pointers(const struct call *call)
{
    bool reads_inputs = call->of[K] && !is_known_zero(call, ALPHA);
    bool reads_c = !is_known_zero(call, BETA);

    return !(call->of[K] && lacks(call, ALPHA)) && !lacks(call, BETA) && call->of[D] &&
           !(reads_inputs && (lacks(call, A) || lacks(call, B))) && !(reads_c && lacks(call, C));
}

/* Whether it adds nothing to an output that it does not scale. The _ex forms never look. */
static bool changes_nothing(const struct call *call)
{
    if (has(call, COMPUTE) || call->handle->pointer_mode != POINTERS_ON_HOST ||
        (call->of[K] && !is_known_zero(call, ALPHA)))
        return false;
    if (has(call, BETA))
        return call->of[BETA] &&
               !memcmp((void *)call->of[BETA], types_named_one(), call->scalar_size);
    return has(call, A) && !has(call, SIDE);
}

static bool is_empty(const struct call *call)
{
    return !call->of[M] || !call->of[N] || !call->of[BATCH] || changes_nothing(call);
}

static bool has_negative_size(const struct call *call)
{
    return (call->of[M] | call->of[N] | call->of[K] | call->of[BATCH]) < 0;
}

static int skip(const struct call *call)
{
    return session_skip_into(&call->handle->session, (void *)call->of[D]);
}

/* For a routine whose kernels are in the library itself, so that their launch is what fails. */
static int finish(const struct call *call, bool sizes_fit)
{
    if (!sizes_fit || has_negative_size(call))
        return BAD_SIZE;
    if (is_empty(call))
        return STATUS_SUCCESS;
    return !has_pointers(call) ? NO_POINTER : targets_cover(TARGETS_COMMON) ? skip(call) : FAILED;
}

static int check_product(const struct call *call)
{
    const int64_t *of = call->of;
    int unknown_types = call->scalar_size ? 0 : front_code(STATUS_NOT_SUPPORTED);

    /* hipBLAS has to translate them first. */
    if (FRONT_API == API_HIPBLAS && unknown_types)
        return unknown_types;
    if (has_negative_size(call) || of[LDA] < (of[TRANSA] == OP_N ? of[M] : of[K]) ||
        of[LDB] < (of[TRANSB] == OP_N ? of[K] : of[N]) || of[LDC] < of[M] || of[LDD] < of[M])
        return BAD_SIZE;
    if (is_empty(call))
        return STATUS_SUCCESS;
    if (!has_pointers(call))
        return NO_POINTER;
    if (of[C] == of[D] && (of[LDC] != of[LDD] || of[CTYPE] != of[DTYPE]))
        return of[CTYPE] != of[DTYPE] ? BAD_ENUM : BAD_SIZE;
    if (unknown_types)
        return unknown_types;
    tensile_load();
    return STATUS_SUCCESS;
}

int routine_settle_math(const struct rocm_handle *handle, int *mode)
{
    enum { XF32 = 1, MI300 = 9 * 10 + 4, MI350 };
    const struct world_device *device = NULL;

    platform_device(FRONT_VENDOR, handle->session.context->ordinal, &device);
    int64_t gpu = device ? world_capability(device) : 0;
    if (*mode && (*mode != XF32 || (gpu != MI300 && gpu != MI350)))
        *mode = handle->math_mode;
    return STATUS_SUCCESS;
}

int routine_gemm_check(const uint8_t *roles, unsigned count, const uintptr_t *words)
{
    struct call call;

    return describe(&call, roles, count, words) ?: check_product(&call);
}

int routine_gemm(const uint8_t *roles, unsigned count, const uintptr_t *words)
{
    struct call call;
    int error = describe(&call, roles, count, words) ?: check_product(&call);

    return error || is_empty(&call) ? error : skip(&call);
}

int routine_gemv(const uint8_t *roles, unsigned count, const uintptr_t *words)
{
    struct call call;
    const int64_t *of = call.of;

    return describe(&call, roles, count, words)
               ?: finish(&call, of[LDA] >= of[M] && of[LDA] >= 1 && of[INCB] && of[INCC]);
}

int routine_trsm(const uint8_t *roles, unsigned count, const uintptr_t *words)
{
    struct call call;
    const int64_t *of = call.of;

    return describe(&call, roles, count, words)
               ?: finish(&call, of[LDA] >= of[of[SIDE] == LEFT ? M : N] && of[LDC] >= of[M]);
}

/* No length and no increment is an error here. */
int routine_vector(const uint8_t *roles, unsigned count, const uintptr_t *words)
{
    struct call call;
    int error = describe(&call, roles, count, words);

    if (error || call.of[N] <= 0 || (has(&call, INCC) && call.of[INCC] <= 0))
        return error;
    return finish(&call, true);
}
