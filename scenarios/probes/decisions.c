/* What follows a capability check: the target, the cost and the tuned solution. */
#include "answer.h"

#include <devcap/compile.h>
#include <devcap/cost.h>
#include <devcap/logic.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *target_for(int device)
{
    devcap_target target;
    return answer(devcap_device_target(device, &target), target.name);
}

const char *peak(int device, const char *dtype)
{
    static const char *const dtypes[] = {"f64", "f32", "tf32", "f16", "bf16", "fp8", NULL};
    devcap_dtype index = DEVCAP_F64;
    while (dtypes[index] && strcmp(dtypes[index], dtype) != 0)
        index++;
    double tflops;
    bool estimated = false;
    char text[64];
    devcap_status status = devcap_peak_tflops(device, index, &tflops, &estimated);
    snprintf(text, sizeof text, "%.10g%s", tflops, estimated ? " estimated" : "");
    return answer(status, text);
}

const char *select_solution(const char *folder, int device, const int64_t *sizes)
{
    const devcap_logic_query query = {
        folder, NULL, device, {sizes[0], sizes[1], sizes[2], sizes[3]}};
    devcap_solution *solution;
    char text[256] = "";
    devcap_status status = devcap_logic_select(&query, &solution);
    if (solution)
        snprintf(text, sizeof text, "%s%s", solution->name, solution->exact ? ", exact" : "");
    free(solution);
    return answer(status, text);
}
