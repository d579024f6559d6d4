/* Words the finding, once in a process. */
#include "shims/model/skipped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/model/allocation.h"
#include "shims/model/blame.h"
#include "shims/model/flag.h"
#include "shims/model/process.h"
#include "shims/model/virtual.h"
#include "shims/world/interpreter.h"
#include "shims/world/stack.h"

static atomic_bool has_reported, has_pageable, has_claimant;
static void (*_Atomic describer)(char name[WORLD_TEXT]);

void skipped_notice_claimant(void)
{
    has_claimant = true;
}

void skipped_argument(const void *word)
{
    struct allocation *allocation = allocation_find(word, 1);

    allocation_expose(allocation);
    if (allocation)
        flag_notice(word);
}

/* Lower numbers are more likely to be sizes. */
static bool may_be_address(const void *word)
{
    return (uintptr_t)word >> 32 && !((uintptr_t)word >> 48);
}

void skipped_pageable(const void *word)
{
    has_pageable |= may_be_address(word) && !allocation_find(word, 1) &&
                    !virtual_reservation(word) && allocation_is_hosts(word, 1);
}

void skipped_upload(const char *bytes, size_t size)
{
    enum { LARGEST_TABLE = 4096 };
    const void *word;

    for (size_t at = -(uintptr_t)bytes % sizeof word;
         size <= LARGEST_TABLE && at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (may_be_address(word))
            skipped_argument(word);
    }
}

/* A C++ name with its namespaces, and without its template and function arguments, by the Itanium
 * ABI's <name>. nvcc puts a prefix before that of a static kernel. */
static void shorten(char out[WORLD_TEXT], const char *symbol)
{
    const char *at = strncmp(symbol, "__nv_static_", strlen("__nv_static_")) == 0
                         ? strstr(symbol, "_Z") ?: symbol
                         : symbol;
    char *end = out;

    if (strncmp(at, "_Z", 2) == 0) {
        bool is_nested = at[2] == 'N';

        for (at += 2 + is_nested; is_nested || end == out;) {
            char *name;
            size_t length = strtoul(at + (*at == 'L'), &name, 10);

            if (!length)
                break;
            length = strnlen(name, length);
            at = name + length;
            if (strncmp(name, "_GLOBAL__N_", strlen("_GLOBAL__N_")) == 0 ||
                end + length + sizeof "::" > out + WORLD_TEXT)
                continue;
            end = mempcpy(end == out ? end : stpcpy(end, "::"), name, length);
        }
    }
    *(end == out ? stpncpy(out, symbol, WORLD_TEXT - 1) : end) = '\0';
}

void skipped_describe_with(void (*describe)(char name[WORLD_TEXT]))
{
    describer = describe;
}

void skipped_launch(const char *kernel)
{
    void (*describe)(char name[WORLD_TEXT]) = describer;
    bool is_described = describe && interpreter_owns_thread();
    char name[WORLD_TEXT];

    if (is_described) {
        shorten(name, kernel);
        describe(name);
        if (!*name)
            return;
    }
    PROCESS_LOCKED;
    blame_set(is_described ? name : kernel);
    flag_launch(kernel);
    known_count_launch();
}

void skipped_unfinished(void)
{
    PROCESS_LOCKED;

    blame_set("<unfinished operator>");
    known_count_launch();
}

void skipped_report(const char *what)
{
    char text[sizeof this_world->notes[0].text], kernel[WORLD_TEXT];

    if (atomic_exchange(&has_reported, true))
        return;
    process_lock();
    shorten(kernel, blame_kernel());
    process_unlock();
    snprintf(text, sizeof text, "%s after kernel %s was skipped, so its contents mean nothing%s",
             what, kernel,
             this_world->machine.compute && !has_claimant
                 ? "; --compute has met no operator of Python's torch in this process"
                 : "");
    /* The world has room for one reader, so the first process to claim it speaks for all. */
    if (atomic_exchange(&this_world->has_reader, true))
        return;
    world_note(this_world, WORLD_NOTE_SKIPPED_KERNEL, text);
    stack_record(this_world->reader_stack, __builtin_return_address(0), 0);
}

void skipped_wait(void)
{
    if (!blame_is_set() || has_reported)
        return;
    process_lock();
    bool is_managed = known_lacks(KNOWN_MANAGED), is_mapped = known_lacks(KNOWN_MAPPED);
    process_unlock();
    if (is_managed || is_mapped)
        skipped_report(is_managed ? "managed memory was handed back to the host"
                                  : "mapped host memory was handed back to the host");
    else if (has_pageable)
        skipped_report("pageable memory was handed back to the host");
}
