// Stands for libcuda: one device that takes memory and modules and runs nothing. With the real
// NVRTC it shows what the cuda backend compiles. It keeps the last launch for a test to look at.
#include "stubs/cuda.h"

#include <stdlib.h>
#include <string.h>

stub_launch stub_last_launch;

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

int cuDriverGetVersion(int *version) {
    *version = 13000;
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
    enum { BLOCK_Z = 4, MAJOR = 75, MINOR = 76 };
    *value = attribute <= BLOCK_Z ? 1024 : attribute == MAJOR ? 9 : attribute == MINOR ? 0 : 32768;
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = 1 << 30;
    return 0;
}

int cuMemAlloc_v2(unsigned long long *address, size_t bytes) {
    static unsigned long long next = STUB_FIRST_ADDRESS;
    *address = next;
    next += bytes;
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
