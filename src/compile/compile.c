/* One compilation: the target, the options, the cache, and NVRTC on a miss. */
#include "base/why.h"
#include "compile/cache.h"
#include "compile/key.h"
#include "compile/nvrtc.h"
#include "compile/switches.h"
#include "compile/target.h"

#include <stdio.h>
#include <string.h>

enum { MAX_OPTIONS = 1024, ADDED_OPTIONS = 4 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static devcap_status complete_options(const char *const *given, const char *arch_option,
                                      const char **options)
{
    size_t count = 0;
    bool has_ftz = false;
    for (; given && *given; given++) {
        if (count == MAX_OPTIONS)
            return fail(DEVCAP_INVALID, "more options than the limit of %d", MAX_OPTIONS);
        if (starts_with(*given, "-arch") || starts_with(*given, "--gpu-architecture"))
            return fail(DEVCAP_INVALID,
                        "give the architecture as `arch` (the command's --arch), not as %s",
                        *given);
        has_ftz |= starts_with(*given, "-ftz") || starts_with(*given, "--ftz");
        options[count++] = *given;
    }
    if (!has_ftz)
        options[count++] = "-ftz=true";
    if (switch_is_on("DEVCAP_CUDA_COMPILE_WITH_DEBUG")) {
        options[count++] = "--device-debug";
        options[count++] = "--generate-line-info";
    }
    options[count++] = arch_option;
    options[count] = NULL;
    return DEVCAP_OK;
}

static devcap_status compile_cached(const devcap_source *source, const devcap_target *target,
                                    devcap_binary **binary, devcap_compile_error **error)
{
    char key[SHA256_DIGEST_STRING_LENGTH] = "", key_after[sizeof key];
    const char *compiler = nvrtc_get()->build;
    devcap_status status = DEVCAP_OK;
    if (!switch_is_on("DEVCAP_CACHE_IN_MEMORY"))
        status = key_compute(source, compiler, key);
    if (status == DEVCAP_OK && *key)
        status = cache_load(key, target, binary);
    if (status != DEVCAP_OK || *binary)
        return status;

    status = nvrtc_compile(source, target, binary, error);
    if (status != DEVCAP_OK || !*key)
        return status;
    /* A header that was saved meanwhile would put the new code under the old key. */
    status = key_compute(source, compiler, key_after);
    if (status == DEVCAP_OK && strcmp(key, key_after) == 0)
        status = cache_store(key, *binary, source->text);
    return status;
}

static void dump_to_stderr(const devcap_compile_error *error)
{
    char *dump;
    if (devcap_compile_error_dump(error, &dump) == DEVCAP_OK)
        fputs(dump, stderr);
    free(dump);
}

devcap_status devcap_compile(const devcap_source *source, devcap_binary **binary,
                             devcap_compile_error **error)
{
    devcap_target target;
    char arch_option[sizeof "-arch=" + sizeof target.name];
    const char *options[MAX_OPTIONS + ADDED_OPTIONS + 1];
    devcap_compile_error *found = NULL;
    *binary = NULL;

    devcap_status status = complete_options(source->options, arch_option, options);
    if (status == DEVCAP_OK)
        status = target_choose(source->arch, &target);
    if (status == DEVCAP_OK) {
        snprintf(arch_option, sizeof arch_option, "-arch=%s", target.name);
        /* NVRTC, unlike nvcc, stumbles over a byte-order mark. */
        const char *text = source->text + (starts_with(source->text, "\xef\xbb\xbf") ? 3 : 0);
        const devcap_source whole = {text, source->name ? source->name : "kern.cu", options, NULL};
        status = compile_cached(&whole, &target, binary, &found);
    }
    if (status != DEVCAP_OK) {
        free(*binary);
        *binary = NULL;
    }
    if (found && switch_is_on("DEVCAP_DUMP_CUDA_SOURCE_ON_ERROR"))
        dump_to_stderr(found);
    if (error)
        *error = found;
    else
        free(found);
    return status;
}
