/* Pairs each CUDA release with a driver that was released for it. */
#include "harness/machine/driver.h"

#include "harness/machine/fields.h"

enum { LEAST_BRANCH = 375, MOST_BRANCH = 999, LEAST_MAJOR = 8, MOST_MAJOR = 19 };

/* Most came with a toolkit, whose installers' names Spack lists:
 * https://github.com/spack/spack-packages/blob/1e8cf059e35d55c4fe1142fed41785bedf6c7246/repos/spack_repo/builtin/packages/cuda/package.py
 *   390, 450       the toolkit's release notes:
 * https://docs.nvidia.com/cuda/cuda-toolkit-release-notes/ 418
 * https://github.com/NVIDIA/nccl/issues/326 470, 550, 565  nvidia-smi's headings in
 * https://github.com/thamada/gls 615, 620       the versions of nvidia-ml-py. Their releases, and
 * the last part of each number, are unsourced. */
static const struct pair {
    int release, branch;
    char rest[8];
} pairs[] = {
    {8000, 375, "26"},      {9000, 384, "81"},     {9010, 390, "46"},      {9020, 396, "26"},
    {10000, 410, "48"},     {10010, 418, "87.01"}, {10020, 440, "33.01"},  {11000, 450, "80.02"},
    {11010, 455, "32.00"},  {11020, 460, "32.03"}, {11030, 465, "19.01"},  {11040, 470, "256.02"},
    {11050, 495, "29.05"},  {11060, 510, "47.03"}, {11070, 515, "65.01"},  {11080, 520, "61.05"},
    {12000, 525, "85.12"},  {12010, 530, "30.02"}, {12020, 535, "104.05"}, {12030, 545, "23.08"},
    {12040, 550, "127.05"}, {12050, 555, "42.02"}, {12060, 560, "35.03"},  {12070, 565, "57.01"},
    {12080, 570, "124.06"}, {12090, 575, "57.08"}, {13000, 580, "65.06"},  {13010, 590, "44.01"},
    {13020, 595, "45.04"},  {13030, 610, "43.02"}, {13040, 615, "71.09"},  {13050, 620, "70.09"},
};

int driver_release_at(unsigned index)
{
    return index < G_N_ELEMENTS(pairs) ? pairs[index].release : 0;
}

gboolean driver_parse(const char *text, struct driver *driver, GError **error)
{
    const struct pair *pair = pairs + G_N_ELEMENTS(pairs) - 1;
    int parts[3];
    unsigned count = fields_version(text, parts);

    if (count && parts[0] >= LEAST_BRANCH && parts[0] <= MOST_BRANCH) {
        while (pair->branch > parts[0])
            pair--;
        driver->release = pair->release;
        g_snprintf(driver->number, sizeof driver->number, "%s%s%s", text, count > 1 ? "" : ".",
                   count > 1 ? "" : pair->rest);
        return TRUE;
    }
    if (!count || parts[0] < LEAST_MAJOR || parts[0] > MOST_MAJOR || parts[1] > 9)
        return fields_fail(error,
                           "the driver must be a CUDA version such as 12.4 or a driver's number "
                           "such as 550.54, not '%.200s'",
                           text);
    driver->release = parts[0] * 1000 + parts[1] * 10;
    while (pair->release > driver->release)
        pair--;
    /* A release that the table lacks gets a later branch than the one before it. */
    int later = parts[0] * 10 + parts[1] - (pair->release / 1000 * 10 + pair->release % 1000 / 10);
    g_snprintf(driver->number, sizeof driver->number, "%d.%s",
               pair->branch + later * (pair == pairs + G_N_ELEMENTS(pairs) - 1 ? 5 : 0),
               pair->rest);
    return TRUE;
}
