/* Ends everything that a process started, however it hides. */
#include "harness/process/tree.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct process {
    pid_t pid, parent, group, session;
};

struct census {
    struct process *processes;
    size_t count;
};

static bool read_process(pid_t pid, struct process *process)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *file = fopen(text, "re");
    if (!file)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);

    /* "PID (NAME) STATE PARENT GROUP SESSION", where NAME may hold anything. */
    char *field = strrchr(text, ')');
    if (!field || strlen(field) < sizeof ") S")
        return false;
    process->pid = pid;
    process->parent = (pid_t)strtol(field + strlen(") S"), &field, 10);
    process->group = (pid_t)strtol(field, &field, 10);
    process->session = (pid_t)strtol(field, &field, 10);
    return true;
}

/* Reads all of /proc, since not every kernel has /proc/PID/task/TID/children. */
static struct census take_census(void)
{
    struct census census = {0};
    size_t capacity = 0;
    DIR *proc = opendir("/proc");
    if (!proc)
        return census;
    for (const struct dirent *entry; (entry = readdir(proc));) {
        struct process process;
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid <= 0 || !read_process(pid, &process))
            continue;
        if (census.count == capacity) {
            capacity = 2 * capacity + 64;
            struct process *grown = realloc(census.processes, capacity * sizeof process);
            if (!grown)
                break;
            census.processes = grown;
        }
        census.processes[census.count++] = process;
    }
    closedir(proc);
    return census;
}

/* Signals only children, whose ids cannot be reused until we reap them, and groups that hold
 * nothing but descendants. No fork can outrun a signal to a group. */
static size_t kill_children(const pid_t *spared, size_t spared_count)
{
    struct census census = take_census();
    pid_t self = getpid(), session = getsid(0);
    size_t killed = 0;
    for (size_t i = 0; i < census.count; i++) {
        const struct process *child = &census.processes[i];
        bool is_spared = false;
        for (size_t s = 0; s < spared_count; s++)
            is_spared |= spared[s] == child->pid;
        if (child->parent != self || is_spared)
            continue;
        if (child->group > 1 && (child->group == child->pid || child->session != session))
            kill(-child->group, SIGKILL);
        killed += kill(child->pid, SIGKILL) == 0;
        if (spared)
            waitpid(child->pid, NULL, WNOHANG | __WALL);
    }
    free(census.processes);
    return killed;
}

/* Reaps the dead, and says whether any child is left. */
static bool has_children(void)
{
    pid_t reaped;
    while ((reaped = waitpid(-1, NULL, WNOHANG | __WALL)) > 0) {
    }
    return reaped == 0;
}

bool tree_adopt(void)
{
    return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
}

void tree_end(void)
{
    /* A child that became another user cannot be killed, and must not keep us here for ever. */
    enum { MAX_IDLE_ROUNDS = 200 };

    for (int idle = 0; idle < MAX_IDLE_ROUNDS && has_children();) {
        idle = kill_children(NULL, 0) ? 0 : idle + 1;
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

void tree_end_except(const pid_t *spared, size_t count)
{
    while (kill_children(spared, count))
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

size_t tree_count(pid_t root, size_t limit)
{
    struct census census = take_census();
    struct process *all = census.processes;

    /* Breadth first: all[0..found) are descendants, and all[0..visited) have had their turn. */
    size_t found = 0, visited = 0;
    for (pid_t parent = root; found <= limit; parent = all[visited++].pid) {
        for (size_t i = found; i < census.count; i++) {
            if (all[i].parent != parent)
                continue;
            struct process child = all[i];
            all[i] = all[found];
            all[found++] = child;
        }
        if (visited == found)
            break;
    }
    free(all);
    return found;
}
