// Stands for NVML, with one sound card at its power limit. CARD_HAS names what is wrong with it.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { NOT_SUPPORTED = 3, TIMEOUT = 10, GPU_IS_LOST = 15, UNSIGNED_LONG_LONG = 3 };

typedef struct {
    unsigned id, scope;
    long long time_us, latency_us;
    int type, status;
    unsigned long long value;
} field;

static bool has(const char *fault) {
    const char *faults = getenv("CARD_HAS");
    return faults && strstr(faults, fault);
}

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **handle) {
    static char card;
    *handle = &card;
    return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **handle) {
    return nvmlDeviceGetHandleByUUID("", handle);
}

int nvmlDeviceGetClockInfo(void *handle, int clock, unsigned *megahertz) {
    *megahertz = 1000;
    return 0;
}

int nvmlDeviceGetTemperature(void *handle, int sensor, unsigned *celsius) {
    *celsius = has("heat") ? 92 : 60;
    return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *handle, unsigned long long *reasons) {
    enum { POWER = 0x4, THERMAL = 0x20, POWER_BRAKE = 0x80 };
    *reasons = has("heat") ? THERMAL : POWER;
    if (has("brake"))
        *reasons = POWER_BRAKE;
    return 0;
}

#define READING(name, value)                                                                       \
    int nvmlDeviceGet##name(void *handle, unsigned *reading) {                                     \
        *reading = value;                                                                          \
        return has("lost") ? GPU_IS_LOST : 0;                                                      \
    }

READING(PowerUsage, 299000)
READING(EnforcedPowerLimit, 300000)
READING(CurrPcieLinkWidth, has("x4") ? 4 : 16)
READING(MaxPcieLinkWidth, 16)
READING(CurrPcieLinkGeneration, has("slow-link") ? 1 : 4)
READING(MaxPcieLinkGeneration, 4)

// Old errors and an old repair are there in any case.
int nvmlDeviceGetFieldValues(void *handle, int count, field *asked) {
    static unsigned long long readings[256];
    unsigned long long earlier = readings[asked->id % 256]++;
    asked->type = UNSIGNED_LONG_LONG;
    asked->status = has("no-counters") ? NOT_SUPPORTED : 0;
    switch (asked->id) {
    case 3: asked->value = 7 + (has("ecc") ? earlier : 0); break;
    case 82: asked->value = 70; break;
    case 94: asked->value = has("replays") ? 1000 * earlier : 0; break;
    case 142: asked->value = 1; break;
    case 144: asked->value = has("pending"); break;
    default: asked->value = 0;
    }
    return 0;
}

int nvmlEventSetCreate(void **set) {
    return nvmlDeviceGetHandleByUUID("", set);
}

int nvmlDeviceRegisterEvents(void *handle, unsigned long long types, void *set) {
    return has("no-counters") ? NOT_SUPPORTED : 0;
}

// Another program's page fault is always among the events.
int nvmlEventSetWait_v2(void *set, unsigned long long event[4], unsigned timeout_ms) {
    static int taken;
    event[2] = taken == 0 ? 31 : 48;
    return taken++ < (has("xid") ? 2 : 1) ? 0 : TIMEOUT;
}

int nvmlEventSetFree(void *set) {
    return 0;
}
