/* The table of errors. */
#include "shims/world/api.h"

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

/* A row's name and description lie end to end, in a member named after the row's line. */
static const struct texts {
#define ERROR(api, code, name, since, until, sticky, text)                                         \
    char JOIN(line, __LINE__)[sizeof #name + sizeof text];
#include "tables/errors.inc"
#undef ERROR
} texts = {
#define ERROR(api, code, name, since, until, sticky, text) #name "\0" text,
#include "tables/errors.inc"
#undef ERROR
};

/* By API and code, and then from the oldest wording to the newest. */
static const struct row {
    int32_t code;
    uint32_t name;
    uint16_t since, until;
    uint8_t api, name_size;
    bool sticky;
} rows[] = {
#define ERROR(api, code, name, since, until, sticky, text)                                         \
    {code, offsetof(struct texts, JOIN(line, __LINE__)), since, until, api, sizeof #name, sticky},
#include "tables/errors.inc"
};

static const struct row *const end = rows + sizeof rows / sizeof *rows;

static bool fill(const struct row *row, struct api_error *error)
{
    const char *name = (const char *)&texts + row->name;

    *error = (struct api_error){row->code, name, name + row->name_size, row->sticky};
    return true;
}

static bool is_newest(const struct row *row)
{
    return row + 1 == end || row[1].api != row->api || row[1].code != row->code;
}

bool api_error_at(enum api api, unsigned index, struct api_error *error)
{
    for (const struct row *row = rows; row < end; row++)
        if (row->api == api && is_newest(row) && index-- == 0)
            return fill(row, error);
    return false;
}

bool api_error_find(enum api api, int release, int code, struct api_error *error)
{
    for (const struct row *row = rows; row < end; row++)
        if (row->api == api && row->code == code &&
            (release ? api_within(release, row->since, row->until) : is_newest(row)))
            return fill(row, error);
    return false;
}
