/* Clocks, power, temperature and load. Limits are the profile's; readings are those of an idle GPU.
 */
#include "shims/libs/nvml/device.h"

enum { IDLE_CELSIUS = 35, IDLE_MILLIWATTS = 10000, IDLE_REASON = 1 };

static int read_clock(nvml_device device, unsigned clock, bool highest, unsigned *megahertz)
{
    int error =
        nvml_check(device, clock == NVML_CLOCK_MEMORY ? NVML_BOARDS : NVML_WITH_SENSORS, megahertz);

    if (error || clock > NVML_CLOCK_VIDEO)
        return error ?: NVML_INVALID_ARGUMENT;

    /* GeForce cards boost above the clock that CUDA reports. */
    int slot = clock == NVML_CLOCK_MEMORY                       ? PROP_memoryClockRate
               : highest && device->property[PROP_maxClockRate] ? PROP_maxClockRate
                                                                : PROP_clockRate;
    *megahertz = device->property[slot] / 1000;
    return NVML_SUCCESS;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetMaxClockInfo, nvml_device device, unsigned clock, unsigned *out)
{
    return read_clock(device, clock, true, out);
}
FAKE_ALIAS(nvmlDeviceGetMaxCustomerBoostClock, nvmlDeviceGetMaxClockInfo);

FAKE(NEEDS_DRIVER, nvmlDeviceGetClockInfo, nvml_device device, unsigned clock, unsigned *out)
{
    return read_clock(device, clock, false, out);
}
FAKE_ALIAS(nvmlDeviceGetApplicationsClock, nvmlDeviceGetClockInfo);
FAKE_ALIAS(nvmlDeviceGetDefaultApplicationsClock, nvmlDeviceGetClockInfo);

FAKE(NEEDS_DRIVER, nvmlDeviceGetClock, nvml_device device, unsigned clock, unsigned id,
     unsigned *out)
{
    enum { CUSTOMER_BOOST_MAX = 3 };

    return read_clock(device, clock, id == CUSTOMER_BOOST_MAX,
                      id > CUSTOMER_BOOST_MAX ? NULL : out);
}

NVML_QUERY(nvmlDeviceGetCurrentClocksEventReasons, NVML_WITH_SENSORS, uint64_t, IDLE_REASON)
FAKE_ALIAS(nvmlDeviceGetCurrentClocksThrottleReasons, nvmlDeviceGetCurrentClocksEventReasons);
NVML_QUERY(nvmlDeviceGetPerformanceState, NVML_WITH_SENSORS, unsigned, 0)
FAKE_ALIAS(nvmlDeviceGetPowerState, nvmlDeviceGetPerformanceState);

/* Thor's driver has reported temperature and power since CUDA 13.2. */
static unsigned metered_kinds(void)
{
    const struct world *world = core_world();

    return world_driver(&world->machine, world_faults(world)) >= 13020 ? NVML_ON_PCI
                                                                       : NVML_WITH_SENSORS;
}

NVML_QUERY(nvmlDeviceGetPowerUsage, metered_kinds(), unsigned,
           IDLE_MILLIWATTS + device->property[PROP_powerLimit] / 10)
NVML_QUERY(nvmlDeviceGetPowerManagementMode, NVML_BOARDS, unsigned, 1)
NVML_QUERY(nvmlDeviceGetPowerManagementLimit, NVML_BOARDS, unsigned,
           device->property[PROP_powerLimit])
FAKE_ALIAS(nvmlDeviceGetPowerManagementDefaultLimit, nvmlDeviceGetPowerManagementLimit);
FAKE_ALIAS(nvmlDeviceGetEnforcedPowerLimit, nvmlDeviceGetPowerManagementLimit);
NVML_QUERY_PAIR(nvmlDeviceGetPowerManagementLimitConstraints, NVML_BOARDS,
                device->property[PROP_powerLimit] / 2, device->property[PROP_powerLimit])
NVML_QUERY(nvmlDeviceGetTotalEnergyConsumption, NVML_WITH_SENSORS, uint64_t, 0)

FAKE(NEEDS_DRIVER, nvmlDeviceGetTemperature, nvml_device device, unsigned sensor, unsigned *celsius)
{
    int error = nvml_check(device, metered_kinds(), celsius);

    if (error || sensor)
        return error ?: NVML_INVALID_ARGUMENT;
    *celsius = IDLE_CELSIUS;
    return NVML_SUCCESS;
}

struct temperature {
    uint32_t version, sensor, celsius;
};

FAKE(NEEDS_DRIVER, nvmlDeviceGetTemperatureV, nvml_device device, struct temperature *out)
{
    int error = nvml_check(device, metered_kinds(), out);

    if (error || out->version != NVML_STRUCT_VERSION(*out, 1))
        return error ?: NVML_ARGUMENT_VERSION_MISMATCH;
    return fake_nvmlDeviceGetTemperature(device, out->sensor, &out->celsius);
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetTemperatureThreshold, nvml_device device, unsigned threshold,
     unsigned *celsius)
{
    static const unsigned limits[] = {92, 89, 95, 85}; /* shutdown, slowdown, memory, GPU */
    int error = nvml_check(device, threshold < 4 ? NVML_BOARDS : 0, celsius);

    if (!error)
        *celsius = limits[threshold];
    return error;
}

/* In MIG mode nothing measures the load. */
enum { LOAD_KINDS = NVML_ON_PCI & ~NVML_PARTITIONED, SAMPLING_MICROSECONDS = 100000 };

struct utilization {
    uint32_t gpu, memory;
};

NVML_QUERY(nvmlDeviceGetUtilizationRates, LOAD_KINDS, struct utilization, (struct utilization){0})
NVML_QUERY_PAIR(nvmlDeviceGetEncoderUtilization, LOAD_KINDS, 0, SAMPLING_MICROSECONDS)
FAKE_ALIAS(nvmlDeviceGetDecoderUtilization, nvmlDeviceGetEncoderUtilization);
FAKE_ALIAS(nvmlDeviceGetJpgUtilization, nvmlDeviceGetEncoderUtilization);
FAKE_ALIAS(nvmlDeviceGetOfaUtilization, nvmlDeviceGetEncoderUtilization);
NVML_QUERY(nvmlDeviceGetPcieReplayCounter, NVML_BOARDS, unsigned, 0)

FAKE(NEEDS_DRIVER, nvmlDeviceGetPcieThroughput, nvml_device device, unsigned direction,
     unsigned *kilobytes)
{
    return fake_nvmlDeviceGetPcieReplayCounter(device, direction > 1 ? NULL : kilobytes);
}

struct field_value {
    uint32_t field, scope;
    int64_t timestamp, latency;
    uint32_t type, status;
    uint64_t value;
};

/* The call succeeds, and each field carries its own status. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetFieldValues, nvml_device device, int count,
     struct field_value *fields)
{
    enum { LINK_COUNT = 91, POWER_AVERAGE = 185, POWER_INSTANT = 186, UNSIGNED_INT = 1 };
    int error = nvml_check(device, NVML_ON_PCI, fields);

    for (struct field_value *field = fields; !error && field < fields + count; field++) {
        unsigned value = 0;
        int status = NVML_NOT_SUPPORTED;

        if (field->field == LINK_COUNT) {
            value = device->property[PROP_nvLinkCount];
            status = NVML_SUCCESS;
        } else if (field->field == POWER_AVERAGE || field->field == POWER_INSTANT) {
            status = fake_nvmlDeviceGetPowerUsage(device, &value);
        }
        *field =
            (struct field_value){field->field, field->scope, 0, 0, UNSIGNED_INT, status, value};
    }
    return error;
}
