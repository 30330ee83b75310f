// Stands for libcuda: one device that keeps memory, takes modules and runs no kernel. With the real
// NVRTC it shows what the cuda backend compiles. It keeps the last launch for a test to look at.
#include "stubs/cuda.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MEMORY_BYTES = 1 << 30, OUT_OF_MEMORY = 2 };

static char *device_memory; // what is at STUB_FIRST_ADDRESS and after; it is never given back

stub_launch stub_last_launch;

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

// A test may make it another driver or card through the environment.
static int setting(const char *name, int usual) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

int cuDriverGetVersion(int *version) {
    *version = setting("STUB_CUDA_VERSION", 13000);
    return 0;
}

// NVRTC asks for the driver's cache this way. A table begins with its size, so this one is empty.
int cuGetExportTable(const void **table, const void *id) {
    static const size_t empty[16];
    *table = empty;
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = 1;
    return 0;
}

int cuDeviceGetName(char *name, int capacity, int device) {
    memcpy(name, "Stub", sizeof "Stub");
    return 0;
}

int cuDeviceGetUuid_v2(unsigned char *uuid, int device) {
    memset(uuid, 1, 16);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    enum { BLOCK_Z = 4, INTEGRATED = 18, MEMORY_CLOCK = 36, MAJOR = 75, MINOR = 76 };
    if (attribute == MAJOR)
        *value = setting("STUB_CAPABILITY", 90) / 10;
    else if (attribute == MINOR)
        *value = setting("STUB_CAPABILITY", 90) % 10;
    else if (attribute == INTEGRATED)
        *value = setting("STUB_INTEGRATED", 1);
    else if (attribute == MEMORY_CLOCK)
        *value = setting("STUB_MEMORY_KHZ", 32768);
    else
        *value = attribute <= BLOCK_Z ? 1024 : 32768;
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = MEMORY_BYTES;
    return 0;
}

int cuMemAlloc_v2(unsigned long long *address, size_t bytes) {
    static size_t used_bytes;
    if (!device_memory)
        device_memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (device_memory == MAP_FAILED || bytes > MEMORY_BYTES - used_bytes)
        return OUT_OF_MEMORY;
    *address = STUB_FIRST_ADDRESS + used_bytes;
    used_bytes += bytes;
    return 0;
}

static char *memory_at(unsigned long long address) {
    return device_memory + (address - STUB_FIRST_ADDRESS);
}

int cuMemcpyHtoDAsync_v2(unsigned long long to, const void *from, size_t bytes, void *stream) {
    memcpy(memory_at(to), from, bytes);
    return 0;
}

int cuMemcpyDtoHAsync_v2(void *to, unsigned long long from, size_t bytes, void *stream) {
    memcpy(to, memory_at(from), bytes);
    return 0;
}

int cuMemcpyDtoDAsync_v2(unsigned long long to, unsigned long long from, size_t bytes,
                         void *stream) {
    memcpy(memory_at(to), memory_at(from), bytes);
    return 0;
}

int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    *memory = calloc(bytes, 1);
    return !*memory;
}

int cuMemFreeHost(void *memory) {
    free(memory);
    return 0;
}

int cuModuleLoadData(void **module, const void *code) {
    return memcmp(code, "\177ELF", 4) != 0;
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    strncpy(stub_last_launch.function, name, sizeof stub_last_launch.function - 1);
    return 0;
}

int cuFuncGetAttribute(int *value, int attribute, void *function) {
    *value = 256;
    return 0;
}

// Every argument is kept in at least eight bytes.
int cuLaunchKernel(void *function, unsigned x, unsigned y, unsigned z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
                   const void **arguments, void **extra) {
    memcpy(stub_last_launch.sizes, (unsigned[]){x, y, z, block_x, block_y, block_z, shared_bytes},
           sizeof stub_last_launch.sizes);
    for (size_t i = 0; i < stub_last_launch.arguments_wanted; i++)
        memcpy(&stub_last_launch.arguments[i], arguments[i], sizeof stub_last_launch.arguments[i]);
    return 0;
}

// An array holds nothing.
int cuArray3DCreate_v2(void **array, const void *desc) {
    static char only;
    *array = &only;
    return 0;
}

// The stand-in for HIP links with it.
int cuArray3DGetDescriptor_v2(void *desc, void *array) {
    return 0;
}
