/* The table of functions. It holds offsets where pointers would need relocating in every process.
 */
#include <string.h>

#include "shims/world/api.h"

static const struct names {
#define ROW(api, name, base, plain, ...) char name##_[sizeof #name], name##_plain[sizeof #plain];
#include "shims/world/rows.h"
} names = {
#define ROW(api, name, base, plain, ...) #name, #plain,
#include "shims/world/rows.h"
};

// clang-format off
#define INT {API_INT, 0}
#define SIZE {API_SIZE, 0}
#define POINTER {API_POINTER, 0}
#define STRING {API_STRING, 0}
#define DEVICE {API_DEVICE, 0}
#define ATTRIBUTE {API_ATTRIBUTE, 0}
#define DIM3 {API_DIM3, 0}
#define DIM3_Z {API_DIM3_Z, 0}
#define OUT_INT {API_OUT_INT, 0}
#define OUT_SIZE {API_OUT_SIZE, 0}
#define OUT_POINTER {API_OUT_POINTER, 0}
#define OUT_TEXT {API_OUT_TEXT, 0}
#define OUT(size) {API_OUT_STRUCT, size}
#define LIST(...) {__VA_ARGS__}
// clang-format on

static const struct row {
    uint32_t name, plain_name;
    uint16_t since, until;
    uint8_t api, role, parameter_count;
    struct api_parameter parameters[API_MAX_WORDS];
    int errors[4];
} rows[FUNCTION_COUNT] = {
#define ROW(api, name, base, plain, since, until, version, role, words, parameters, errors)        \
    {offsetof(struct names, name##_),                                                              \
     offsetof(struct names, name##_plain),                                                         \
     since,                                                                                        \
     until,                                                                                        \
     api,                                                                                          \
     API_ROLE_##role,                                                                              \
     sizeof((struct api_parameter[])LIST parameters) / sizeof(struct api_parameter),               \
     LIST parameters,                                                                              \
     LIST errors},
#include "shims/world/rows.h"
};

static const char *name_at(uint32_t offset)
{
    return (const char *)&names + offset;
}

struct api_function api_function(unsigned id)
{
    const struct row *row = &rows[id];

    return (struct api_function){name_at(row->name), name_at(row->plain_name), row->api,
                                 row->role,          row->parameter_count,     row->parameters,
                                 row->errors};
}

int api_function_id(const char *name)
{
    /* The rows are sorted by API, then by name. */
    for (int api = 0; api < API_COUNT; api++) {
        for (int low = 0, high = FUNCTION_COUNT; low < high;) {
            int middle = (low + high) / 2;
            int order = api - rows[middle].api ?: strcmp(name, name_at(rows[middle].name));

            if (order == 0)
                return middle;
            if (order < 0)
                high = middle;
            else
                low = middle + 1;
        }
    }
    return -1;
}

bool api_function_exported(unsigned id, int release)
{
    return api_within(release, rows[id].since, rows[id].until);
}

int api_driver_entry(const char *name, int version, bool per_thread)
{
    static const struct {
        uint16_t version, id;
        bool per_thread;
    } entries[] = {
#define ENTRY(version, per_thread, symbol) {version, FUNCTION_##symbol, per_thread},
#include "shims/world/tables/entries.def"
    };
    int found = API_ENTRY_UNKNOWN;
    bool found_per_thread = false;

    /* A name's entries are in the order of their versions. */
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(name, name_at(rows[entries[i].id].plain_name)) != 0)
            continue;
        if (entries[i].version > version) {
            found = found < 0 ? API_ENTRY_TOO_NEW : found;
        } else if (entries[i].per_thread ? per_thread : !found_per_thread) {
            found = entries[i].id;
            found_per_thread = entries[i].per_thread;
        }
    }
    return found;
}
