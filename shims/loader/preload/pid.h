/* The process id of a copy, which is not the one that its start may have asked for. */
#pragma once

#define PID_OWN_FOLDER "/proc/self"

/* If a copy names a file of the paused command in /proc, returns its path within that folder. */
const char *pid_own_file(const char *path);

/* Raises a doubt if listing this folder could show a copy that it has another id. */
void pid_before_listing(const char *path);
