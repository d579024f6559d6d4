/* The finding `skipped-kernel`: the host reads what a kernel that never ran should have written. */
#pragma once

#include "shims/world/joined.h"

/* Outdates all memory that kernels reach. It must not have the process lock. */
void skipped_launch(const char *kernel);

/* For --compute. At each such launch in one of Python's threads, `describe` may add to the kernel's
 * name, or empty it if the kernel writes nothing. It may be NULL. */
void skipped_describe_with(void (*describe)(char name[WORLD_TEXT]));

/* With the process lock. Takes each word of a launch's arguments, before the launch, and notices
 * one that points into host memory or a __managed__ variable. */
void skipped_argument(const void *word);

/* With the lock, too: an argument of a pointer's size, on a GPU that can write any of the host's
 * memory; and what was copied to a device, which may be a table of pointers. */
void skipped_pageable(const void *word);
void skipped_upload(const char *bytes, size_t size);

/* These two must not have the lock. `what` happened after the last skipped kernel. */
void skipped_report(const char *what);

/* The program knows that the device is done, and may read managed and mapped memory. The reads
 * themselves cannot be seen. */
void skipped_wait(void);

/* A job of --compute was not done, and its kernels could have written anywhere. This calls no
 * Python, which may have an exception to raise. */
void skipped_unfinished(void);

/* --compute has met an operator in this process. Until then the finding says that it has not. */
void skipped_notice_claimant(void);
