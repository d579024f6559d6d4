/* devcap info: the machine as the predicates see it. Having no GPU is an answer, not a failure. */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_answer(const char *question, bool answer)
{
    if (answer)
        printf("%s: true\n", question);
    else
        printf("%s: false (%s)\n", question, devcap_why());
}

static void print_device(int index, const int *majors, size_t count)
{
    devcap_device device;
    if (devcap_get_device(index, &device) == DEVCAP_OK)
        printf("device %d: %s, %d.%d, %s, %d multiprocessors, %" PRIu64 " MiB%s\n", index,
               device.name, device.major, device.minor, device.arch, device.multiprocessors,
               device.memory >> 20, device.integrated ? ", integrated" : "");
    else
        printf("device %d: unknown (%s)\n", index, devcap_why());

    const devcap_tensor tensor = {.device_type = DEVCAP_GPU, .device_index = index};
    fputs("  device_ok(", stdout);
    for (size_t i = 0; i < count; i++)
        printf("%s%d", i ? ", " : "", majors[i]);
    print_answer(")", devcap_device_ok(&tensor, majors, count));
    print_answer("  on_current_device", devcap_on_current_device(&tensor));
    print_answer("  is_traced", devcap_is_traced(&tensor));
}

static int run(int argc, char **argv)
{
    enum { MAX_MAJORS = 32, MAX_LISTED = 1024 };
    static const struct option options[] = {{"majors", required_argument, NULL, 'm'}, {0}};
    int majors[MAX_MAJORS] = {9, 10, 12};
    size_t count = 3;
    while (cli_next_option(&argc, argv, options) != -1) {
        char *rest = optarg;
        for (count = 0; rest && count < MAX_MAJORS; count++)
            majors[count] = (int)cli_integer("a major", strsep(&rest, ","), 1, 9999);
        if (rest)
            return cli_usage_error("--majors takes at most %d numbers", MAX_MAJORS);
    }
    if (argc > 1)
        return cli_usage_error("unexpected argument `%s`", argv[1]);

    if (!devcap_is_available()) {
        puts("backend: none");
        print_answer("is_available", false);
        puts("devices: 0");
        return CLI_OK;
    }
    printf("backend: %s (%s)\n", devcap_get_backend() == DEVCAP_BACKEND_HIP ? "hip" : "cuda",
           devcap_runtime_name());
    print_answer("is_available", true);
    printf("devices: %d\n", devcap_device_count());
    for (int index = 0; index < devcap_device_count() && index < MAX_LISTED; index++)
        print_device(index, majors, count);
    return CLI_OK;
}

const struct command command_info = {
    "info",
    "[--majors N,N...]",
    "Show the backend, the devices and each predicate's answer.",
    "  --majors N,N...   the major versions to ask device_ok about (9,10,12)\n",
    run,
};
