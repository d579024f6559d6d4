/* Reads gcov's JSON, which has been the same since gcc 9 while lcov's options have not. */
#include "reports/coverage/gcov.h"

#include <jansson.h>
#include <string.h>

#include "reports/files.h"
#include "reports/results.h"

enum { NOTES_PER_RUN = 200 }; /* keeps the command line and the output small */

static gboolean is_system_header(const char *path)
{
    static const char *const prefixes[] = {"/usr/include/", "/usr/lib/", "/usr/local/include/",
                                           "/usr/local/cuda", "/opt/rocm"};

    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(path, prefixes[i]))
            return TRUE;
    return FALSE;
}

static GHashTable *excluded_lines(const char *path)
{
    GHashTable *numbers = g_hash_table_new(NULL, NULL);
    g_autofree char *text = NULL;
    gboolean inside = FALSE;

    if (!g_file_get_contents(path, &text, NULL, NULL) || !strstr(text, "LCOV_EXCL_"))
        return numbers;

    char *rest = text, *line;
    for (unsigned number = 1; (line = strsep(&rest, "\n")); number++) {
        if (strstr(line, "LCOV_EXCL_START") || strstr(line, "LCOV_EXCL_STOP"))
            inside = strstr(line, "LCOV_EXCL_START") != NULL;
        if (inside || strstr(line, "LCOV_EXCL_LINE"))
            g_hash_table_add(numbers, GUINT_TO_POINTER(number));
    }
    return numbers;
}

static const char *relative_to(const char *root, const char *path)
{
    size_t length = strlen(root);

    return strncmp(path, root, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void read_file(struct coverage *coverage, const json_t *object, const char *compiled_in,
                      gboolean with_fault)
{
    const char *name = json_string_value(json_object_get(object, "file"));
    const json_t *lines = json_object_get(object, "lines");
    const json_t *functions = json_object_get(object, "functions");
    g_autofree char *path = name ? g_canonicalize_filename(name, compiled_in) : NULL;
    struct source_file *file = NULL;

    if (!path || is_system_header(path))
        return;

    g_autoptr(GHashTable) excluded = excluded_lines(path);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        unsigned number = number_at(line, "line_number");

        if (g_hash_table_contains(excluded, GUINT_TO_POINTER(number)))
            continue;
        if (!file)
            file = coverage_file(coverage, relative_to(coverage->root, path));
        coverage_add_line(file, number, number_at(line, "count"), with_fault);
    }
    for (size_t i = 0; file && i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        const char *symbol = json_string_value(json_object_get(function, "name"));
        unsigned line = number_at(function, "start_line");

        if (symbol && !g_hash_table_contains(excluded, GUINT_TO_POINTER(line)))
            coverage_add_function(file, symbol, line, number_at(function, "execution_count"));
    }
}

/* gcov prints a document a line, one for each object. */
static gboolean read_documents(struct coverage *coverage, char *text, gboolean with_fault,
                               GError **error)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        json_error_t problem;

        if (!*line)
            continue;
        json_t *document = json_loads(line, 0, &problem);
        if (!document) {
            g_set_error(error, REPORTS_ERROR, 0, "cannot read gcov's output: %s", problem.text);
            return FALSE;
        }

        const json_t *files = json_object_get(document, "files");
        const char *folder =
            json_string_value(json_object_get(document, "current_working_directory"));
        if (folder && !g_path_is_absolute(folder))
            folder = NULL;
        for (size_t i = 0; i < json_array_size(files); i++)
            read_file(coverage, json_array_get(files, i), folder, with_fault);
        json_decref(document);
    }
    return TRUE;
}

gboolean gcov_read(struct coverage *coverage, const char *folder, const GPtrArray *notes,
                   gboolean with_fault, GError **error)
{
    const char *tool = g_getenv("GCOV");

    for (unsigned start = 0; start < notes->len; start += NOTES_PER_RUN) {
        const char *argv[NOTES_PER_RUN + 4] = {tool && *tool ? tool : "gcov", "--json-format",
                                               "--stdout"};

        for (unsigned i = 0; i < MIN(NOTES_PER_RUN, notes->len - start); i++)
            argv[3 + i] = notes->pdata[start + i];

        g_autofree char *text = files_run_tool(folder, argv, error);
        if (!text || !read_documents(coverage, text, with_fault, error))
            return FALSE;
    }
    return TRUE;
}
