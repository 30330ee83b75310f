// The calibration loops, and their timing.
#include "runner/calibration.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/random.h"
#include "base/stats.h"

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>

enum { REPEATS = 5, MOST_THREADS = 16, STEPS = 200000, WAKES = 8, MEMORY_BYTES = 16 << 20 };

typedef struct {
    sem_t start, done;
    size_t steps; // for each helper; set before `start`
    bool stop;
    pthread_t helpers[MOST_THREADS];
    size_t helper_count;
    char *memory; // NULL if there is none to be had
} bench;

// One chain of dependent steps, which follows the clock.
static void scalar_loop(bench *state) {
    uint64_t bits = 1;
    for (size_t i = 0; i < STEPS; i++)
        bits = vet_mix(bits + i);
    volatile uint64_t kept = bits;
    (void)kept;
}

// Independent chains fill a core, and so feel a neighbour on its other hardware thread.
static void fill_core(size_t steps) {
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (size_t i = 0; i < steps; i++) {
        a = vet_mix(a + i);
        b = vet_mix(b + i);
        c = vet_mix(c + i);
        d = vet_mix(d + i);
    }
    volatile uint64_t kept = a ^ b ^ c ^ d;
    (void)kept;
}

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *help(void *user) {
    bench *state = user;
    for (wait_for(&state->start); !state->stop; wait_for(&state->start)) {
        fill_core(state->steps);
        sem_post(&state->done);
    }
    return NULL;
}

static void share_out(bench *state, size_t steps) {
    state->steps = steps;
    for (size_t i = 0; i < state->helper_count; i++)
        sem_post(&state->start);
    for (size_t i = 0; i < state->helper_count; i++)
        wait_for(&state->done);
}

static void parallel_loop(bench *state) {
    share_out(state, STEPS);
}

// Short workloads on software drivers spend their time waking threads.
static void wake_loop(bench *state) {
    for (size_t i = 0; i < WAKES; i++)
        share_out(state, STEPS / 100);
}

static void memory_loop(bench *state) {
    memcpy(state->memory, state->memory + MEMORY_BYTES / 2, MEMORY_BYTES / 2);
}

static double processor_clock_s(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void set_median(json_t *times, const char *loop, const char *ending, const double *times_s) {
    vet_scoped char *key = vet_format("%s%s", loop, ending);
    vet_json_set_real(times, key, round(1e8 * vet_median(times_s, REPEATS)) / 1e8);
}

static void time_loop(json_t *times, const char *name, void (*loop)(bench *), bench *state) {
    double elapsed_s[REPEATS];
    double processor_s[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        double used_s = processor_clock_s();
        double start_s = vet_clock_s();
        loop(state);
        elapsed_s[i] = vet_clock_s() - start_s;
        processor_s[i] = processor_clock_s() - used_s;
    }
    set_median(times, name, "_s", elapsed_s);
    set_median(times, name, "_processor_s", processor_s);
}

json_t *vet_calibrate(void) {
    json_t *times = json_object();
    bench state = {0};
    time_loop(times, "scalar", scalar_loop, &state);

    state.memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (state.memory != MAP_FAILED) {
        time_loop(times, "memory", memory_loop, &state);
        munmap(state.memory, MEMORY_BYTES);
    }

    size_t cores = vet_usable_cores();
    sem_init(&state.start, 0, 0);
    sem_init(&state.done, 0, 0);
    while (state.helper_count < VET_MIN(cores, MOST_THREADS) &&
           pthread_create(&state.helpers[state.helper_count], NULL, help, &state) == 0)
        state.helper_count++;
    if (state.helper_count > 0) {
        time_loop(times, "parallel", parallel_loop, &state);
        time_loop(times, "wake", wake_loop, &state);
    }
    state.stop = true;
    for (size_t i = 0; i < state.helper_count; i++)
        sem_post(&state.start);
    for (size_t i = 0; i < state.helper_count; i++)
        pthread_join(state.helpers[i], NULL);
    sem_destroy(&state.start);
    sem_destroy(&state.done);
    return times;
}
