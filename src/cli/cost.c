/* devcap cost and devcap expr. */
#include "cli/cli.h"

#include <devcap/cost.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const dtypes[] = {"f64", "f32", "tf32", "f16", "bf16", "fp8", NULL};

/* Without a device the flops still stand, so this is no failure. */
static void print_time(int64_t flops, const char *formula, devcap_dtype dtype)
{
    double tflops;
    bool estimated;
    int device = devcap_current_device();
    if (device < 0 || devcap_peak_tflops(device, dtype, &tflops, &estimated) != DEVCAP_OK) {
        printf("peak: unknown (%s)\n", devcap_why());
        return;
    }
    printf("peak: %.6g TFLOPS (%s, %s)\n", tflops, dtypes[dtype],
           estimated ? "estimated" : "datasheet");
    if (flops >= 0)
        printf("time: %.4g s\n", (double)flops / (tflops * 1e12));
    else
        printf("time: (%s) / %.6g s\n", formula, tflops * 1e12);
}

static int run_cost(int argc, char **argv)
{
    static const struct option options[] = {{"stride", required_argument, NULL, 0},
                                            {"padding", required_argument, NULL, 1},
                                            {"dilation", required_argument, NULL, 2},
                                            {"groups", required_argument, NULL, 3},
                                            {"dtype", required_argument, NULL, 4},
                                            {"transposed", no_argument, NULL, 't'},
                                            {0}};
    devcap_operation operation = {0};
    const char *dtype_name = "f16";
    const char **values[] = {&operation.stride, &operation.padding, &operation.dilation,
                             &operation.groups, &dtype_name};
    for (int option; (option = cli_next_option(&argc, argv, options)) != -1;) {
        if (option == 't')
            operation.transposed = true;
        else
            *values[option] = optarg;
    }
    devcap_dtype dtype = DEVCAP_F64;
    while (dtypes[dtype] && strcmp(dtypes[dtype], dtype_name) != 0)
        dtype++;
    if (!dtypes[dtype])
        return cli_usage_error("--dtype is f64, f32, tf32, f16, bf16 or fp8, not `%s`", dtype_name);
    if (argc < 2)
        return cli_usage_error("name an operator and its shapes");
    operation.op = argv[1];
    operation.shapes = (const char *const *)argv + 2;
    operation.shape_count = argc - 2;

    int64_t flops;
    AUTO_FREE char *formula = NULL;
    devcap_status status = devcap_flops(&operation, &flops, &formula);
    if (status != DEVCAP_OK)
        return cli_failure(status);
    printf("flops: %s\n", formula);
    print_time(flops, formula, dtype);
    return CLI_OK;
}

static int run_expr(int argc, char **argv)
{
    static const struct option options[] = {
        {"subs", required_argument, NULL, 's'}, {"assumptions", no_argument, NULL, 'a'}, {0}};
    AUTO_FREE devcap_substitution *substitutions = cli_array(argc, sizeof *substitutions);
    size_t count = 0;
    unsigned flags = 0;
    for (int option; (option = cli_next_option(&argc, argv, options)) != -1;) {
        if (option == 'a')
            flags = DEVCAP_SHOW_ASSUMPTIONS;
        for (char *pair = optarg; pair; pair = cli_next_value(argc, argv)) {
            if (!strchr(pair, '='))
                return cli_usage_error("--subs takes K=V, not `%s`", pair);
            substitutions[count].from = strsep(&pair, "=");
            substitutions[count++].to = pair;
        }
    }
    if (argc != 2)
        return cli_usage_error("give one expression, in quotes if it has spaces");
    AUTO_FREE char *result = NULL;
    devcap_status status = devcap_expr(argv[1], substitutions, count, flags, &result);
    if (status != DEVCAP_OK)
        return cli_failure(status);
    puts(result);
    return CLI_OK;
}

const struct command command_cost = {
    "cost",
    "OP SHAPE... [OPTION...]",
    "Count an operator's flops, and its time at this device's peak.",
    "OP is mm, addmm, bmm, baddbmm, convolution or attention. A shape is a list like\n"
    "2,3 or 2x3 or batch,2*n.\n\n"
    "  --dtype TYPE   f64, f32, tf32, f16 (the default), bf16 or fp8\n"
    "  --stride N[,N...]  --padding N[,N...]  --dilation N[,N...]  --groups N  --transposed\n\n"
    "  devcap cost mm 4096,4096 4096,4096 --dtype bf16\n"
    "  devcap cost convolution 1,3,224,224 64,3,7,7 --stride 2 --padding 3\n",
    run_cost,
};

const struct command command_expr = {
    "expr",
    "EXPR [--subs K=V...] [--assumptions]",
    "Print the canonical form of a shape expression.",
    "  --subs K=V...   replace each expression K by V, all at once\n"
    "  --assumptions   print symbols with theirs, as in n{integer,nonnegative}\n\n"
    "  devcap expr '2*(a+b) - a' --subs a=n//4 b=3\n",
    run_expr,
};
