/* What stays the same about a case when lines shift, calls are renumbered, the program is rebuilt
 * or its folder moves. It reads only what results.json has, in any release. */
#pragma once

#include "reports/results.h"

/* Keeps the regexes, and owns every text that it returns. Equal texts have one address. */
struct likener;

struct likener *likener_new(void);
void likener_free(struct likener *likener);

/* Which case it is. */
struct setting {
    const char *parent; /* the scenario or command, its machine and its own faults */
    const char *whole;  /* and the swept rules, without their numbers */
    unsigned swept;     /* how many of those */
};

/* `file` replaces the result's. Unless `may_be_swept`, a rule in its name is its own. */
struct setting likeness_setting(struct likener *likener, const struct result *result,
                                const char *file, gboolean may_be_swept);

/* What tells failures apart only where both have it. */
enum likeness_mark {
    MARK_STEP, /* these three are anchors */
    MARK_CRASH,
    MARK_CALL,
    MARK_EXCEPTION, /* an uncaught one's type, and the user's own frame */
    MARK_EXCEPTION_WORDS,
    MARK_COUNT,
};

/* How it failed. */
struct likeness {
    const char *key;       /* the setting, the verdict and the innermost function of each stack */
    const char *functions; /* all of both stacks' */
    const char *marks[MARK_COUNT]; /* each may be NULL */
    const char *place;             /* with lines and addresses; NULL if it has none */
    gboolean has_python;
};

struct likeness likeness_of(struct likener *likener, const struct result *result,
                            enum outcome outcome, const struct setting *setting);

/* Whether nothing that both have tells them apart. */
gboolean likeness_agrees(const struct likeness *old, const struct likeness *now);

/* Whether `old` is from a release that showed no Python frames, and `now` has some. */
gboolean likeness_lacks_frames(const struct likeness *old, const struct likeness *now);

/* Adds to a set of addresses the lines of the output and the traceback, without their numbers and
 * folders: all, or only those that say what went wrong. Of a crash that has a stack, it adds only
 * what else went wrong. */
void likeness_add_symptoms(struct likener *likener, const struct result *result,
                           enum outcome outcome, gboolean only_complaints, GHashTable *lines);

/* The text without the folders of its absolute paths. */
const char *likeness_without_folders(struct likener *likener, const char *text);

/* A swept case's name, with "when=" for "when=3". Free with g_free(). */
char *likeness_without_numbers(const char *name);
