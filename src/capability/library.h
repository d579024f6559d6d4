#pragma once

#include <devcap/devcap.h>

/* A function to look up, and the offset of its pointer in a struct of such pointers. */
struct import {
    const char *symbol;
    size_t offset;
};

bool library_load(devcap_library *library);

/* Whether anybody in this process has loaded it. */
bool library_is_resident(const devcap_library *library);

bool library_import(devcap_library *library, const struct import *imports, size_t count,
                    void *functions);
