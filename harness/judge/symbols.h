/* Puts names and source lines to addresses. */
#pragma once

#include <glib.h>

/* Keeps the modules that it has read. */
struct symbols;

struct symbols *symbols_new(void);
void symbols_free(struct symbols *symbols);
typedef struct symbols Symbols;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

/* The symbol that holds this address of a module's file, or "". It lasts until the next call. */
const char *symbols_name(struct symbols *symbols, const char *path, guint64 address);

/* Adds a line like "pick_kernel (app.c:12)" for the function at this address of a module's file,
 * after one for each that is inlined there. Returns the index in `lines` of the first of them that
 * is not from someone else's header, or -1. */
int symbols_add_lines(struct symbols *symbols, const char *path, guint64 address, GPtrArray *lines);

/* The source file of a frame's line, as it was last added or noted; or NULL. A relative `file` is
 * in `folder`. */
const char *symbols_source(const struct symbols *symbols, const char *frame);
void symbols_note_source(struct symbols *symbols, const char *frame, const char *file,
                         const char *folder);
