/* Groups and counts what the cases of a run have in common. */
#include <string.h>

#include "reports/results.h"

GPtrArray *results_findings(const struct results *results)
{
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < results->cases->len; i++) {
        struct result *result = results->cases->pdata[i];

        if (!outcome_is_bad(result->outcome))
            continue;
        GPtrArray *finding = g_hash_table_lookup(by_cause, result->cause);
        if (!finding) {
            finding = g_ptr_array_new();
            g_ptr_array_add(findings, finding);
            if (*result->cause)
                g_hash_table_insert(by_cause, (char *)result->cause, finding);
        }
        g_ptr_array_add(finding, result);
    }
    return findings;
}

static void tally(GPtrArray *list, GHashTable *by_text, const char *text)
{
    struct tallied *found = g_hash_table_lookup(by_text, text);

    if (!found) {
        found = g_malloc0(sizeof *found + strlen(text) + 1);
        found->text = memcpy(found + 1, text, strlen(text) + 1);
        g_hash_table_insert(by_text, (char *)found->text, found);
        g_ptr_array_add(list, found);
    }
    found->cases++;
}

GPtrArray *results_warnings(const struct results *results)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < results->cases->len; i++) {
        const struct result *result = results->cases->pdata[i];
        g_auto(GStrv) warnings = g_strsplit(result->warnings, "\n", -1);

        for (char **warning = warnings; *warning; warning++)
            tally(list, by_text, *warning);
    }
    return list;
}

GPtrArray *results_reasons(const struct results *results, enum outcome outcome)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < results->cases->len; i++) {
        const struct result *result = results->cases->pdata[i];

        if (result->outcome == outcome && !*result->known) {
            g_autofree char *reason = g_strndup(result->message, strcspn(result->message, "\n"));
            tally(list, by_text, reason);
        }
    }
    return list;
}

GPtrArray *results_known(const struct results *results)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < results->cases->len; i++) {
        const struct result *result = results->cases->pdata[i];
        g_autofree char *headline = *result->known ? result_headline(result) : NULL;

        if (headline)
            tally(list, by_text, headline);
    }
    return list;
}
