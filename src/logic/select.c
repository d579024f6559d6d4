/* Picks the tuned solution for a device and a size. */
#include "base/why.h"
#include "logic/logic.h"
#include "logic/search.h"

#include <devcap/logic.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Lower is better, and earlier members count first. */
struct rank {
    bool off_label; /* from an Equality file, which is tuned for its exact sizes alone */
    bool generic;   /* not tuned for this number of CUs */
    bool any_size;  /* from a file with no table */
    double distance;
    bool interpolating; /* at equal distance, an Equality file wins */
};

struct selection {
    const devcap_logic_query *query;
    devcap_device device;
    struct rank rank;
    devcap_solution *best;
    size_t other_cu_counts; /* files for the architecture, but for another number of CUs */
};

static bool is_better(const struct rank *a, const struct rank *b)
{
    if (a->off_label != b->off_label)
        return b->off_label;
    if (a->generic != b->generic)
        return b->generic;
    if (a->any_size != b->any_size)
        return b->any_size;
    return a->distance != b->distance ? a->distance < b->distance
                                      : a->interpolating < b->interpolating;
}

/* A file for gfx942 suits gfx942:sramecc+:xnack-, and one for gfx942:xnack+ does not. */
static bool suits(const char *wanted, const char *device)
{
    size_t length = strcspn(wanted, ":");
    if (length != strcspn(device, ":") || strncmp(wanted, device, length) != 0)
        return false;
    for (const char *feature = wanted + length; *feature; feature += length) {
        length = 1 + strcspn(feature + 1, ":");
        if (!memmem(device, strlen(device), feature, length))
            return false;
    }
    return true;
}

static struct table_entry nearest_entry(struct logic *logic, const int64_t *sizes, double *least)
{
    struct table_entry nearest = {0}, entry;
    for (size_t i = 0; i < logic_table_length(logic) && logic_table_entry(logic, i, &entry); i++) {
        double distance = 0;
        for (size_t j = 0; j < 4; j++)
            distance += (double)(entry.sizes[j] - sizes[j]) * (double)(entry.sizes[j] - sizes[j]);
        if (i == 0 || distance < *least) {
            *least = distance;
            nearest = entry;
        }
    }
    return nearest;
}

static devcap_status consider(struct selection *selection, struct logic *logic)
{
    const struct node *type = logic->parts[PART_LIBRARY_TYPE];
    const bool equality = type && strcasecmp(type->text, "Equality") == 0;
    struct rank rank = {.generic = !logic->cu_count,
                        .any_size = !logic_table_length(logic),
                        .interpolating = !equality};
    const struct table_entry entry = nearest_entry(logic, selection->query->sizes, &rank.distance);
    const bool exact = !rank.any_size && rank.distance == 0;
    rank.off_label = equality && !exact;
    if (!logic->parts[PART_SOLUTIONS]->count ||
        (selection->best && !is_better(&rank, &selection->rank)))
        return DEVCAP_OK;

    const struct node *chosen = &logic->parts[PART_SOLUTIONS]->items[entry.solution];
    const struct node *label = logic_setting(logic, chosen, "SolutionNameMin");
    const char *name = node_is_scalar(label) ? label->text : "", *path = logic->tree.path;
    devcap_solution *solution = malloc(sizeof *solution + strlen(path) + strlen(name) + 2);
    if (!solution)
        return fail_memory();
    char *path_copy = (char *)(solution + 1), *name_copy = stpcpy(path_copy, path) + 1;
    *solution =
        (devcap_solution){path_copy, strcpy(name_copy, name), entry.solution, .exact = exact};
    memcpy(solution->sizes, entry.sizes, sizeof entry.sizes);
    free(selection->best);
    selection->best = solution;
    selection->rank = rank;
    return DEVCAP_OK;
}

static devcap_status try_file(struct selection *selection, const char *path)
{
    struct logic logic;
    devcap_status status = logic_open(&logic, path, true);
    bool wanted = status == DEVCAP_OK && suits(logic.architecture->text, selection->device.arch);
    if (wanted && logic.cu_count && logic.cu_count != selection->device.multiprocessors) {
        selection->other_cu_counts++;
        wanted = false;
    }
    logic_close(&logic);
    if (wanted) {
        status = logic_open(&logic, path, false);
        if (status == DEVCAP_OK)
            status = consider(selection, &logic);
        logic_close(&logic);
    }
    return status == DEVCAP_NOT_FOUND ? DEVCAP_OK : status;
}

static devcap_status search(struct selection *selection)
{
    const devcap_logic_query *query = selection->query;
    struct paths paths;
    devcap_status status = paths_search(&paths, query->logic_path, NULL);
    for (size_t i = 0; status == DEVCAP_OK && i < paths.count; i++)
        if (!query->problem || strstr(basename(paths.items[i]), query->problem))
            status = try_file(selection, paths.items[i]);
    paths_free(&paths);
    if (status != DEVCAP_OK || selection->best)
        return status;
    devcap_fail(DEVCAP_NOT_FOUND, "no logic file in %s is for %s", query->logic_path,
                selection->device.arch);
    if (query->problem)
        devcap_fail(DEVCAP_NOT_FOUND, "%s and named like %s", devcap_why(), query->problem);
    if (selection->other_cu_counts)
        devcap_fail(DEVCAP_NOT_FOUND, "%s with %d CUs; some are for other numbers of CUs",
                    devcap_why(), selection->device.multiprocessors);
    return DEVCAP_NOT_FOUND;
}

devcap_status devcap_logic_select(const devcap_logic_query *query, devcap_solution **solution)
{
    struct selection selection = {.query = query};
    *solution = NULL;
    for (size_t i = 0; i < 4; i++)
        if (query->sizes[i] < 1)
            return fail(DEVCAP_INVALID, "M, N, batch and K must be positive");
    devcap_backend backend = devcap_get_backend();
    if (backend == DEVCAP_BACKEND_NONE)
        return DEVCAP_UNAVAILABLE;
    if (backend != DEVCAP_BACKEND_HIP)
        return fail(DEVCAP_UNAVAILABLE, "Tensile's kernels are for AMD GPUs, and this is NVIDIA's");
    devcap_status status = devcap_get_device(query->device, &selection.device);
    if (status == DEVCAP_OK)
        status = search(&selection);
    if (status == DEVCAP_OK)
        *solution = selection.best;
    else
        free(selection.best);
    return status;
}
