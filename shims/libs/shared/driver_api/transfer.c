/* Copies and fills with their direction or width in their name. */
#include "shims/libs/shared/names.h"
#include "shims/model/work.h"

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemcpyHtoD_v2, hipMemcpyHtoD), void *to, const void *from,
     size_t size)
{
    return work_copy(NULL, to, from, size, MEMORY_HOST_TO_DEVICE);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync), void *to, const void *from,
     size_t size, const struct stream *stream)
{
    return work_copy(stream, to, from, size, MEMORY_HOST_TO_DEVICE);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemcpyDtoH_v2, hipMemcpyDtoH), void *to, const void *from,
     size_t size)
{
    return work_copy(NULL, to, from, size, MEMORY_DEVICE_TO_HOST);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync), void *to, const void *from,
     size_t size, const struct stream *stream)
{
    return work_copy(stream, to, from, size, MEMORY_DEVICE_TO_HOST);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemcpyDtoD_v2, hipMemcpyDtoD), void *to, const void *from,
     size_t size)
{
    return work_copy(NULL, to, from, size, MEMORY_DEVICE_TO_DEVICE);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync), void *to, const void *from,
     size_t size, const struct stream *stream)
{
    return work_copy(stream, to, from, size, MEMORY_DEVICE_TO_DEVICE);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD8_v2, hipMemsetD8), void *to, uint8_t value, size_t count)
{
    return work_fill(NULL, to, value, count, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD8Async, hipMemsetD8Async), void *to, uint8_t value,
     size_t count, const struct stream *stream)
{
    return work_fill(stream, to, value, count, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD2D8_v2, hipMemsetD2D8), void *to, size_t pitch, uint8_t value,
     size_t count, size_t height)
{
    return work_fill_rows(NULL, to, pitch, value, count, height, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD2D8Async, hipMemsetD2D8Async), void *to, size_t pitch,
     uint8_t value, size_t count, size_t height, const struct stream *stream)
{
    return work_fill_rows(stream, to, pitch, value, count, height, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD16_v2, hipMemsetD16), void *to, uint16_t value, size_t count)
{
    return work_fill(NULL, to, value, count, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD16Async, hipMemsetD16Async), void *to, uint16_t value,
     size_t count, const struct stream *stream)
{
    return work_fill(stream, to, value, count, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD2D16_v2, hipMemsetD2D16), void *to, size_t pitch,
     uint16_t value, size_t count, size_t height)
{
    return work_fill_rows(NULL, to, pitch, value, count, height, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD2D16Async, hipMemsetD2D16Async), void *to, size_t pitch,
     uint16_t value, size_t count, size_t height, const struct stream *stream)
{
    return work_fill_rows(stream, to, pitch, value, count, height, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD32_v2, hipMemsetD32), void *to, uint32_t value, size_t count)
{
    return work_fill(NULL, to, value, count, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD32Async, hipMemsetD32Async), void *to, uint32_t value,
     size_t count, const struct stream *stream)
{
    return work_fill(stream, to, value, count, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD2D32_v2, hipMemsetD2D32), void *to, size_t pitch,
     uint32_t value, size_t count, size_t height)
{
    return work_fill_rows(NULL, to, pitch, value, count, height, sizeof value);
}

FAKE(NEEDS_CONTEXT, DRIVERS(cuMemsetD2D32Async, hipMemsetD2D32Async), void *to, size_t pitch,
     uint32_t value, size_t count, size_t height, const struct stream *stream)
{
    return work_fill_rows(stream, to, pitch, value, count, height, sizeof value);
}
