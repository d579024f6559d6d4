/* Binaries and compile errors as single blocks, and an error's two forms as text. */
#include "compile/binary.h"
#include "base/text.h"
#include "base/why.h"

#include <stdio.h>
#include <stdlib.h>

/* The serialised form is this, the log, source, name and backend, and each option, all with their
 * NULs, and then the byte 0xff, which starts no UTF-8 text and so tells a whole record from a cut
 * one. */
static const char magic[] = "devcap compile error 1";
enum { FIELDS = 4 };

devcap_binary *binary_new(const devcap_target *target, size_t size)
{
    devcap_binary *binary = malloc(sizeof *binary + size);
    if (!binary)
        return (void)fail_memory(), NULL;
    *binary = (devcap_binary){.target = *target, .size = size, .image = binary + 1};
    return binary;
}

devcap_status devcap_compile_error_serialize(const devcap_compile_error *error, char **bytes,
                                             size_t *size)
{
    const char *const fields[] = {magic, error->log, error->source, error->name, error->backend};
    struct text text = {0};
    for (size_t i = 0; i <= FIELDS; i++)
        text_append(&text, fields[i], strlen(fields[i]) + 1);
    for (const char *const *option = error->options; *option; option++)
        text_append(&text, *option, strlen(*option) + 1);
    text_add(&text, "\xff");
    *size = text.length;
    return text_finish(&text, bytes);
}

devcap_status devcap_compile_error_deserialize(const char *bytes, size_t size,
                                               devcap_compile_error **error)
{
    *error = NULL;
    size_t strings = 0;
    for (size_t i = sizeof magic; i < size; i++)
        strings += !bytes[i];
    if (strings < FIELDS || memcmp(bytes, magic, sizeof magic) != 0 ||
        memcmp(bytes + size - 2, "\0\xff", 2) != 0)
        return fail(DEVCAP_INVALID, "not a whole serialised compile error");

    const size_t option_count = strings - FIELDS;
    devcap_compile_error *made = malloc(sizeof *made + (option_count + 1) * sizeof(char *) + size);
    if (!made)
        return fail_memory();
    const char **options = (const char **)(made + 1);
    const char *next = memcpy(options + option_count + 1, bytes, size);
    const char **fields[FIELDS] = {&made->log, &made->source, &made->name, &made->backend};
    for (size_t i = 0; i < strings; i++) {
        next += strlen(next) + 1;
        *(i < FIELDS ? fields[i] : &options[i - FIELDS]) = next;
    }
    options[option_count] = NULL;
    made->options = options;
    *error = made;
    return DEVCAP_OK;
}

devcap_status compile_error_copy(const devcap_compile_error *fields, devcap_compile_error **error)
{
    char *bytes;
    size_t size;
    devcap_status status = devcap_compile_error_serialize(fields, &bytes, &size);
    if (status == DEVCAP_OK)
        status = devcap_compile_error_deserialize(bytes, size, error);
    free(bytes);
    return status;
}

static const char *next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return *line ? line + 1 : line;
}

static void add_numbered_lines(struct text *text, const char *source)
{
    size_t count = 0, number = 0;
    for (const char *line = source; *line; line = next_line(line))
        count++;
    const int width = snprintf(NULL, 0, "%zu", count);
    for (const char *line = source; *line; line = next_line(line)) {
        char label[32];
        snprintf(label, sizeof label, "%0*zu ", width, ++number);
        text_add(text, label);
        text_append(text, line, strcspn(line, "\n"));
        text_add(text, "\n");
    }
}

devcap_status devcap_compile_error_dump(const devcap_compile_error *error, char **dump)
{
    struct text text = {0};
    for (const char *c = error->backend; *c; c++)
        text_append(&text, &(char){*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c}, 1);
    text_add(&text, " compilation error: ");
    text_add(&text, error->log);
    text_add(&text, "\nname: ");
    text_add(&text, error->name);
    text_add(&text, "\noptions:");
    for (const char *const *option = error->options; *option; option++) {
        text_add(&text, " ");
        text_add(&text, *option);
    }
    text_add(&text, "\nsource:\n");
    add_numbered_lines(&text, error->source);
    return text_finish(&text, dump);
}
