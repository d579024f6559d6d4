/* Answers each line of input: an expression, then keys and values, all separated by tabs. */
#include <devcap/cost.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        devcap_substitution rules[8];
        size_t count = 0;
        char *rest = line, *result;
        const char *text = strsep(&rest, "\t");
        for (; rest && count < 8; count++) {
            rules[count].from = strsep(&rest, "\t");
            rules[count].to = strsep(&rest, "\t");
        }
        if (devcap_expr(text, rules, count, 0, &result) == DEVCAP_OK)
            puts(result);
        else
            printf("error: %.*s\n", (int)strcspn(devcap_why(), "\n"), devcap_why());
        free(result);
    }
    return 0;
}
