/* Glue between `call` steps and libdevcap's structs. Steps call its other functions directly. */
#include <devcap/devcap.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const int MAJORS[] = {9, 10, 12};

static devcap_tensor on_gpu(int index)
{
    return (devcap_tensor){.device_type = DEVCAP_GPU, .device_index = index};
}

bool device_ok(int index, const int *majors, size_t count)
{
    const devcap_tensor tensor = on_gpu(index);
    return devcap_device_ok(&tensor, majors, count);
}

bool on_current_device(int index)
{
    const devcap_tensor tensor = on_gpu(index);
    return devcap_on_current_device(&tensor);
}

/* `layers` describe a tensor, what it wraps and so on, each with words like "gpu fake". The last
 * may be "ring", which wraps the first. */
bool ask(const char *predicate, const char *const *layers)
{
    devcap_tensor tensors[8] = {0};
    for (size_t i = 0; layers[i] && i < 8; i++) {
        const char *words = layers[i];
        tensors[i].device_type = strstr(words, "gpu")   ? DEVCAP_GPU
                                 : strstr(words, "xpu") ? DEVCAP_OTHER
                                                        : DEVCAP_CPU;
        tensors[i].flags = (strstr(words, "meta") ? DEVCAP_META : 0) |
                           (strstr(words, "fake") ? DEVCAP_FAKE : 0) |
                           (strstr(words, "functional") ? DEVCAP_FUNCTIONAL : 0);
        tensors[i].wrapped = strstr(words, "ring") ? tensors
                             : layers[i + 1]       ? &tensors[i + 1]
                                                   : NULL;
    }
    const devcap_tensor *tensor = layers[0] ? tensors : NULL;
    if (strcmp(predicate, "device_ok") == 0)
        return devcap_device_ok(tensor, MAJORS, 3);
    return strcmp(predicate, "is_traced") == 0 ? devcap_is_traced(tensor)
                                               : devcap_on_current_device(tensor);
}

const char *describe(int index)
{
    static char text[700];
    devcap_device device;
    if (devcap_get_device(index, &device) != DEVCAP_OK)
        return devcap_why();
    snprintf(text, sizeof text, "%s, %d.%d, %s, %d units, %llu MiB%s", device.name, device.major,
             device.minor, device.arch, device.multiprocessors,
             (unsigned long long)device.memory >> 20, device.integrated ? ", integrated" : "");
    return text;
}

static void *ask_often(void *yes)
{
    for (int i = 0; i < 100; i++) {
        *(int *)yes += device_ok(i % 2, MAJORS, 3);
        if (i % 10 == 0)
            devcap_reset();
    }
    return NULL;
}

/* How often eight threads, asking 100 times each about devices 0 and 1 in turn, hear yes. */
int race(void)
{
    pthread_t threads[8];
    int yes[8] = {0}, total = 0, started = 0;
    while (started < 8 && pthread_create(&threads[started], NULL, ask_often, &yes[started]) == 0)
        started++;
    for (int i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
        total += yes[i];
    }
    return total;
}

/* What an application does with its own runtime. */
int application_sets_device(const char *runtime, const char *function, int index)
{
    void *handle = dlopen(runtime, RTLD_NOW);
    int (*set_device)(int) = handle ? (int (*)(int))dlsym(handle, function) : NULL;
    return set_device ? set_device(index) : -1;
}

static devcap_library driver = {.name = "libcuda.so.1"};

bool driver_has(const char *symbol)
{
    return devcap_library_symbol(&driver, symbol);
}

bool driver_is_loaded(void)
{
    return driver.handle;
}
