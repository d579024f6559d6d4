/* Updates logic files, several at a time. */
#include "base/array.h"
#include "base/ascii.h"
#include "base/file.h"
#include "logic/logic.h"
#include "logic/problem.h"
#include "logic/search.h"

#include <devcap/logic.h>

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#define VERSION "4.33.0"
enum { VERSION_MAJOR = 4, VERSION_MINOR = 33, MAX_THREADS = 64 };

/* gfx90a is [9, 0, 10]. False for a name like `fallback`. */
static bool read_isa(const char *architecture, int isa[3])
{
    const size_t length = strcspn(architecture, ":");
    if (strncmp(architecture, "gfx", 3) != 0 || length < 6 || length > 8 ||
        strspn(architecture + 3, DIGITS) < length - 4 ||
        !strchr(DIGITS "abcdef", architecture[length - 1]))
        return false;
    const char step = architecture[length - 1];
    isa[0] = 0;
    for (size_t i = 3; i < length - 2; i++)
        isa[0] = 10 * isa[0] + architecture[i] - '0';
    isa[1] = architecture[length - 2] - '0';
    isa[2] = is_digit(step) ? step - '0' : step - 'a' + 10;
    return true;
}

static struct node update_solutions(struct logic *logic, struct node problem)
{
    struct tree *tree = &logic->tree;
    struct node solutions = *logic->parts[PART_SOLUTIONS],
                *items = tree_nodes(tree, solutions.count);
    int numbers[3];
    const bool has_isa = read_isa(logic->architecture->text, numbers);
    const struct node isa = node_numbers(tree, numbers, has_isa ? 3 : 0);
    const struct node units =
        logic->cu_count ? node_number(tree, logic->cu_count) : node_plain("null");
    for (size_t i = 0; items && i < solutions.count; i++) {
        const struct node *solution = &solutions.items[i];
        const struct node *language = logic_setting(logic, solution, "KernelLanguage");
        struct node pairs[6] = {node_plain("CUCount"), units};
        size_t count = 2;
        if (has_isa && (!language || node_is(language, "Assembly"))) {
            pairs[count++] = node_plain("ISA");
            pairs[count++] = isa;
        }
        /* Newer files leave out this copy of the header's. */
        if (node_get(solution, "ProblemType")) {
            pairs[count++] = node_plain("ProblemType");
            pairs[count++] = problem;
        }
        items[i] = node_with(tree, solution, pairs, count);
    }
    solutions.items = items;
    return solutions;
}

static void describe_losses(const struct logic *logic, const char *dropped, char *warning)
{
    const int *version = logic->version;
    char note[128] = "";
    if (version[0] != VERSION_MAJOR || version[1] > VERSION_MINOR ||
        (version[1] == VERSION_MINOR && version[2] > 0))
        snprintf(note, sizeof note,
                 "version %d.%d.%d is not compatible with " VERSION ", which it became%s",
                 version[0], version[1], version[2], *dropped ? "; " : "");
    if (*note || *dropped)
        snprintf(warning, WHY_SIZE, "%s: %s%s%s", logic->tree.path, note,
                 *dropped ? "dropped unknown keys from the problem type: " : "", dropped);
}

static devcap_status transform(struct logic *logic, char *warning)
{
    struct node problem;
    struct text dropped = {0};
    if (problem_complete(&logic->tree, logic->parts[PART_PROBLEM], &problem, &dropped)) {
        logic_replace(logic, PART_SOLUTIONS, update_solutions(logic, problem));
        logic_replace(logic, PART_PROBLEM, problem);
        logic_replace(logic, PART_VERSION, node_plain(VERSION));
    }
    char *keys;
    devcap_status status = text_finish(&dropped, &keys);
    if (status == DEVCAP_OK)
        describe_losses(logic, keys, warning);
    free(keys);
    return status == DEVCAP_OK ? logic->tree.status : status;
}

static devcap_status destination_of(const devcap_logic_job *job, const char *path,
                                    char *destination)
{
    /* In place, it is a link's target that changes, and the link stays. */
    if (!job->output_path)
        return realpath(path, destination) ? DEVCAP_OK : fail(DEVCAP_IO_ERROR, "%s: %m", path);
    const char *relative = path + strlen(job->logic_path);
    return path_format(destination, "%s/%s", job->output_path,
                       *relative ? relative + (*relative == '/') : basename(path));
}

static devcap_logic_outcome update_file(const devcap_logic_job *job, const char *path,
                                        char *message)
{
    struct logic logic;
    char destination[PATH_MAX];
    *message = '\0';
    devcap_status status = logic_open(&logic, path, false);
    if (status == DEVCAP_OK)
        status = transform(&logic, message);
    if (status == DEVCAP_OK)
        status = destination_of(job, path, destination);
    if (status == DEVCAP_OK)
        status = tree_write(&logic.tree.root, destination);
    logic_close(&logic);
    if (status == DEVCAP_OK)
        return DEVCAP_LOGIC_UPDATED;
    if (status == DEVCAP_NO_MEMORY)
        devcap_fail(status, "%s: out of memory", path);
    snprintf(message, WHY_SIZE, "%s", devcap_why());
    return status == DEVCAP_NOT_FOUND ? DEVCAP_LOGIC_SKIPPED : DEVCAP_LOGIC_FAILED;
}

struct run {
    const devcap_logic_job *job;
    struct paths paths;
    size_t next;
    pthread_mutex_t lock; /* for what follows, and the job's `report` */
    size_t done, failed;
    char first_failure[WHY_SIZE];
};

static void *work(void *argument)
{
    struct run *run = argument;
    for (size_t i; (i = __atomic_fetch_add(&run->next, 1, __ATOMIC_RELAXED)) < run->paths.count;) {
        char message[WHY_SIZE];
        const char *path = run->paths.items[i];
        const devcap_logic_outcome outcome = update_file(run->job, path, message);
        pthread_mutex_lock(&run->lock);
        const devcap_logic_progress progress = {path, outcome, message, ++run->done,
                                                run->paths.count};
        if (outcome == DEVCAP_LOGIC_FAILED && run->failed++ == 0)
            strcpy(run->first_failure, message);
        if (run->job->report)
            run->job->report(&progress, run->job->data);
        pthread_mutex_unlock(&run->lock);
    }
    return NULL;
}

static size_t thread_count(const struct run *run)
{
    cpu_set_t processors;
    size_t count = run->job->threads;
    if (!count && sched_getaffinity(0, sizeof processors, &processors) == 0)
        count = CPU_COUNT(&processors);
    return count < run->paths.count ? count : run->paths.count;
}

devcap_status devcap_logic_update(const devcap_logic_job *job)
{
    if (job->output_path && !*job->output_path)
        return fail(DEVCAP_IO_ERROR, "the output path is empty");
    struct run run = {.job = job, .lock = PTHREAD_MUTEX_INITIALIZER};
    devcap_status status = paths_search(&run.paths, job->logic_path, job->output_path);
    if (status == DEVCAP_OK && !run.paths.count)
        status = fail(DEVCAP_IO_ERROR, "found no .yaml file in %s", job->logic_path);
    if (status == DEVCAP_OK) {
        /* This thread works too, so one that cannot start only makes it slower. */
        pthread_t threads[MAX_THREADS];
        size_t started = 0;
        for (size_t wanted = thread_count(&run);
             started + 1 < wanted && started < MAX_THREADS &&
             pthread_create(&threads[started], NULL, work, &run) == 0;)
            started++;
        work(&run);
        while (started)
            pthread_join(threads[--started], NULL);
    }
    if (run.failed)
        status = fail(DEVCAP_INVALID, "%zu of %zu files failed, the first with %s", run.failed,
                      run.paths.count, run.first_failure);
    paths_free(&run.paths);
    return status;
}
