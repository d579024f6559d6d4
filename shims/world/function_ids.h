/* The id of each function. Within an API they are in the order of their names. */
#pragma once

#pragma push_macro("ROWS_OF")
#undef ROWS_OF
enum {
#define ROW(api, name, ...) FUNCTION_##name,
#include "shims/world/rows.h"
    FUNCTION_COUNT
};
#pragma pop_macro("ROWS_OF")
