/* What --compute needs of the model. harness/python/compute/ calls the exported functions.
 *
 * While a thread has a claim open, its launches are checked and skipped as ever, but outdate no
 * memory: the claimant will write their results itself, or mark them as unknown. */
#pragma once

#include "shims/model/claim.h"
#include "shims/model/perform.h"

/* The calling thread's, which the claimant reads and writes. */
CORE_EXPORT struct claim *compute_claim(void);

/* Where the host can read and write a range of memory until the next call that touches it, or NULL
 * if it lies neither in one allocation nor in mappings that adjoin. */
CORE_EXPORT void *compute_bytes(const void *address, size_t size);

/* For an address of the host's, that is whether it is pinned. */
CORE_EXPORT bool compute_is_allocated(const void *address);

/* Until the first is true all memory is known, and the other two have nothing to do. Memory that
 * is no allocation's cannot be marked as unknown, so that is reported at once. */
CORE_EXPORT bool compute_has_skipped(void);
CORE_EXPORT bool compute_is_known(const void *address, size_t size);
CORE_EXPORT void compute_mark(const void *address, size_t size, bool is_known);

/* Names what was not computed, for the finding; and reports that its result has reached the host.
 */
CORE_EXPORT void compute_blame(const char *operator);
CORE_EXPORT void compute_report(void);

/* As packages_hold(). */
CORE_EXPORT bool compute_is_installed(const char *path);

/* As skipped_describe_with(). */
CORE_EXPORT void compute_describe_with(void (*describe)(char name[WORLD_TEXT]));

/* The first ends the run as an error, and the second fails nothing. */
CORE_EXPORT void compute_refuse(const char *why);
CORE_EXPORT void compute_warn(const char *text);

/* Waits until a stream of a device's primary context has done its work. Gives false if the stream
 * is captured or has failed. With `may_give_up` it does so too if the wait grows long: a GPU's host
 * would have run on, and what the stream waits for may need that. */
CORE_EXPORT bool compute_await(enum world_vendor vendor, int ordinal, const struct stream *stream,
                               bool may_give_up);

/* Makes the call of a Python function a piece of that stream's work, or a node of its capture. A
 * call that raises, or cannot be made, counts as a skipped kernel. */
CORE_EXPORT void compute_put_off(enum world_vendor vendor, int ordinal, const struct stream *stream,
                                 void *function);

/* Before the interpreter ends. From then on only its own threads call such functions. */
CORE_EXPORT void compute_stop(void);

/* For the model itself: counts work that the thread's claim covers, and says whether it does. */
bool compute_covers(const struct work *work);
