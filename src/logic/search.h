/* The .yaml files under a folder, in a stable order. */
#pragma once

#include <devcap/devcap.h>

struct paths {
    char **items;
    size_t count, capacity;
};

/* `root` may be one file. The folder `excluded`, which may be NULL, is not entered, nor is a link
 * to a folder. Free `paths` whatever the result. */
devcap_status paths_search(struct paths *paths, const char *root, const char *excluded);
void paths_free(struct paths *paths);
