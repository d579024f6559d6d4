/* What --compute needs of the model. harness/python/compute/ calls the exported functions.
 *
 * While a thread has a claim open, its launches are checked and skipped as ever, but outdate no
 * memory: the claimant will write their results itself, or mark them as unknown. */
#pragma once

#include "shims/model/perform.h"

/* device.py has the same members. */
struct claim {
    uint32_t launches; /* whose results have not been written */
    bool is_open;
    bool has_guessed; /* whether the host has read the device since one of those */
};

extern CORE_HIDDEN __thread struct claim this_claim;

/* The calling thread's, which the claimant reads and writes. */
CORE_EXPORT struct claim *compute_claim(void);

/* Where the host can read and write a range of memory until the next call that touches it, or NULL
 * if no single allocation holds it. */
CORE_EXPORT void *compute_bytes(const void *address, size_t size);

/* Until the first is true all memory is known, and the other two have nothing to do. */
CORE_EXPORT bool compute_has_skipped(void);
CORE_EXPORT bool compute_is_known(const void *address, size_t size);
CORE_EXPORT void compute_mark(const void *address, size_t size, bool is_known);

/* Names what was not computed, for the finding; and reports that its result has reached the host.
 */
CORE_EXPORT void compute_blame(const char *operator);
CORE_EXPORT void compute_report(void);

/* Ends the run as an error. */
CORE_EXPORT void compute_refuse(const char *why);

enum compute_turn { COMPUTE_NOW, COMPUTE_CAPTURED, COMPUTE_NEVER };

/* Waits until a stream of a device's primary context has done its work, unless it is captured. */
CORE_EXPORT enum compute_turn compute_await(enum world_vendor vendor, int ordinal,
                                            const struct stream *stream);

/* Adds a node to that stream's capture, for which each launch calls `perform` with the address of
 * `job`. Returns an enum status. */
CORE_EXPORT int compute_capture(enum world_vendor vendor, int ordinal, const struct stream *stream,
                                int (*perform)(void *job), uint64_t job);

/* For the model itself: counts work that the thread's claim covers, and says whether it does. */
bool compute_covers(const struct work *work);
