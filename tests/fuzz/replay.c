/* Stands in for libFuzzer in `make test`: passes each file named to the entry point. */
#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *text = NULL;
        gsize size;

        if (!g_file_get_contents(argv[i], &text, &size, NULL))
            return 2;
        /* Without the final NUL, so that a sanitizer sees a read past the end. */
        g_autofree uint8_t *bytes = g_memdup2(text, size);
        LLVMFuzzerTestOneInput(bytes ?: (const uint8_t *)"", size);
    }
    return 0;
}
