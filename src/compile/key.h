/* The name of a compilation in the cache: a SHA-256 of all that decides its result. */
#pragma once

#include <devcap/compile.h>

#include <sha2.h>

/* Sets `key` to "" if the result depends on something that cannot be hashed. `source` has its name
 * and all its options. */
devcap_status key_compute(const devcap_source *source, const char *compiler,
                          char key[SHA256_DIGEST_STRING_LENGTH]);
