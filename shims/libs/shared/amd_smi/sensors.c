/* Temperatures, fans, clocks and load: those of an idle GPU. */
#include <string.h>

#include "shims/libs/shared/amd_smi/gpu.h"
#include "shims/model/unmodelled.h"

enum { MILLION = 1000000, FULL_FAN = 255, AUTOMATIC = 0 };

SMI_QUERY(SMI(rsmi_dev_busy_percent_get, amdsmi_get_gpu_busy_percent), FROM_SENSOR, true, uint32_t,
          0)
SMI_QUERY(SMI(rsmi_dev_perf_level_get, amdsmi_get_gpu_perf_level), FROM_SENSOR, true, unsigned,
          AUTOMATIC)

/* A Radeon stops its fan while it idles. */
SMI_QUERY_SENSOR(SMI(rsmi_dev_fan_rpms_get, amdsmi_get_gpu_fan_rpms), gpu.has_fan, int64_t, 0)
SMI_QUERY_SENSOR(SMI(rsmi_dev_fan_speed_get, amdsmi_get_gpu_fan_speed), gpu.has_fan, int64_t, 0)
SMI_QUERY_SENSOR(SMI(rsmi_dev_fan_speed_max_get, amdsmi_get_gpu_fan_speed_max), gpu.has_fan,
                 uint64_t, FULL_FAN)

/* 0 for what the GPU lacks. */
static int celsius(const struct amdgpu *gpu, unsigned sensor, unsigned metric)
{
    if (sensor >= AMDGPU_SENSORS)
        return 0;
    return metric == SMI_CURRENT     ? gpu->celsius[sensor].now
           : metric == SMI_CRITICAL  ? gpu->celsius[sensor].critical
           : metric == SMI_EMERGENCY ? gpu->celsius[sensor].emergency
                                     : 0;
}

/* ROCm SMI gives thousandths of a degree, and AMD SMI degrees. */
FAKE(NEEDS_DRIVER, SMI(rsmi_dev_temp_metric_get, amdsmi_get_temp_metric), smi_device device,
     unsigned sensor, unsigned metric, int64_t *out)
{
    struct amdgpu gpu;
    int error = smi_check(true, out) ?: smi_open(device, FROM_SENSOR, &gpu)
                    ?: smi_check(celsius(&gpu, sensor, metric), out);

    if (!error)
        *out = (int64_t)celsius(&gpu, sensor, metric) * SMI(1000, 1);
    return error;
}

FAKE(NEEDS_DRIVER, SMI(rsmi_dev_gpu_clk_freq_get, amdsmi_get_clk_freq), smi_device device,
     unsigned clock, struct smi_frequencies *out)
{
    enum { LAST_CLOCK = SMI(5, 9) };
    struct amdgpu gpu;
    int error = smi_open(device, FROM_SENSOR, &gpu);

    if (error || clock > LAST_CLOCK)
        return error ?: SMI_INVALID;
    if (clock != SMI_SCLK && clock != SMI_MCLK)
        return front_code(unmodelled("a clock other than the shaders' and the memory's"));
    if (!out)
        return SMI_INVALID;
    *out = (struct smi_frequencies){.num_supported = AMDGPU_LEVELS, .current = AMDGPU_IDLE};
    for (int level = 0; level < AMDGPU_LEVELS; level++)
        out->frequency[level] =
            (uint64_t)gpu.megahertz[clock == SMI_SCLK ? AMDGPU_SCLK : AMDGPU_MCLK][level] * MILLION;
    return STATUS_SUCCESS;
}

FAKE(NEEDS_DRIVER, SMI(rsmi_dev_volt_metric_get, amdsmi_get_gpu_volt_metric), smi_device device,
     unsigned rail, unsigned metric, int64_t *out)
{
    struct amdgpu gpu;
    int error =
        smi_open(device, FROM_SENSOR, &gpu)
            ?: smi_check(!rail && metric == SMI_CURRENT && !amdgpu_has_partitions(gpu.device), out);

    if (!error)
        *out = AMDGPU_IDLE_MILLIVOLTS;
    return error;
}

/* The kernel's gpu_metrics_v1_5 from MI300 on, and before it v1_3. */
static struct smi_metrics_header metrics_header(const struct amdgpu *gpu)
{
    return amdgpu_has_partitions(gpu->device) ? (struct smi_metrics_header){360, 1, 5}
                                              : (struct smi_metrics_header){120, 1, 3};
}

/* All ones mark what a GPU does not report. */
void smi_read_metrics(const struct amdgpu *gpu, struct smi_gpu_metrics *out)
{
    struct pci_identity pci = pci_identify(gpu->device);
    int64_t chiplets = gpu->device->property[PROP_numberOfXccs] * world_partitions(gpu->device);

    memset(out, 0xff, sizeof *out);
    out->common_header = metrics_header(gpu);
    out->temperature_edge = gpu->celsius[AMDGPU_EDGE].now ?: UINT16_MAX;
    out->temperature_hotspot = gpu->celsius[AMDGPU_JUNCTION].now ?: UINT16_MAX;
    out->temperature_mem = gpu->celsius[AMDGPU_MEMORY].now ?: UINT16_MAX;
    out->average_gfx_activity = out->average_umc_activity = 0;
    out->energy_accumulator = out->throttle_status = 0;
    out->gfx_activity_acc = out->mem_activity_acc = 0;
    *(amdgpu_averages_power(gpu->device) ? &out->average_socket_power
                                         : &out->current_socket_power) = gpu->power / MILLION;
    *out->current_gfxclks = out->current_gfxclk = gpu->megahertz[AMDGPU_SCLK][AMDGPU_IDLE];
    for (int i = 1; i < chiplets && chiplets <= 8; i++)
        out->current_gfxclks[i] = out->current_gfxclk;
    out->current_uclk = gpu->megahertz[AMDGPU_MCLK][AMDGPU_IDLE];
    out->pcie_link_width = pci.lanes;
    out->pcie_link_speed = pci_speed(pci.generation) / 100;
    if (!amdgpu_has_partitions(gpu->device))
        return;
    out->pcie_bandwidth_acc = out->pcie_bandwidth_inst = out->pcie_l0_to_recov_count_acc = 0;
    out->pcie_replay_count_acc = out->pcie_replay_rover_count_acc = 0;
    out->pcie_nak_sent_count_acc = out->pcie_nak_rcvd_count_acc = 0;
}

FAKE(NEEDS_DRIVER, SMI(rsmi_dev_gpu_metrics_info_get, amdsmi_get_gpu_metrics_info),
     smi_device device, struct smi_gpu_metrics *out)
{
    struct amdgpu gpu;
    int error =
        smi_open(device, FROM_SENSOR, &gpu)
            ?: smi_check(amdgpu_has_metrics(&gpu) && smi_fits(3, "amdsmi_gpu_metrics_t"), out);

    if (!error && SMI(FRONT_MAJOR == 7, false))
        return front_code(unmodelled("ROCm 6's metrics, whose struct differs in each release"));
    if (!error)
        smi_read_metrics(&gpu, out);
    return error;
}

/* The resolution is in microjoules, and may be left out. CodeCarbon asks for this first. */
FAKE(NEEDS_DRIVER, SMI(rsmi_dev_energy_count_get, amdsmi_get_energy_count), smi_device device,
     uint64_t *count, float *resolution, uint64_t *timestamp)
{
    struct amdgpu gpu;
    struct smi_gpu_metrics metrics;

    if (!count || !timestamp)
        return SMI_INVALID;
    int error = smi_open(device, FROM_SENSOR, &gpu) ?: smi_check(amdgpu_has_metrics(&gpu), count);
    if (error)
        return error;
    smi_read_metrics(&gpu, &metrics);
    *count = metrics.energy_accumulator;
    *timestamp = metrics.system_clock_counter;
    if (resolution)
        *resolution = 15.3F;
    return STATUS_SUCCESS;
}

SMI_QUERY(SMI(rsmi_dev_metrics_header_info_get, amdsmi_get_gpu_metrics_header_info), FROM_SENSOR,
          amdgpu_has_metrics(&gpu), struct smi_metrics_header, metrics_header(&gpu))
