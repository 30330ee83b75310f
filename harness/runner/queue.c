// The one loop over workers.
#include "runner/queue.h"

#include "base/interrupt.h"
#include "runner/lock.h"
#include "runner/supervise.h"

enum { WAIT_MS = 100, MOST_FAILED_OPENS = 3 };

// The time from taking the devices to giving them up.
typedef struct {
    vet_queue *queue;
    VET_LIST(int) locks;
    bool has_outcome; // every turn ends at least one job
    bool ending;      // another process waits, so no new job begins
} turn;

const char *vet_queue_loss(const vet_queue *queue, const vet_target *target) {
    VET_EACH (health, *queue) {
        if (target && health->stuck && health->target->device == target->device)
            return "not run: an earlier worker on this device could not be killed";
        if (health->target == target && health->failed_opens >= MOST_FAILED_OPENS)
            return "not run: the target could not be opened three times in a row";
    }
    return NULL;
}

static vet_target_health *health_of(vet_queue *queue, const vet_target *target) {
    VET_EACH (health, *queue)
        if (health->target == target)
            return health;
    VET_APPEND(*queue, (vet_target_health){target});
    return &queue->items[queue->count - 1];
}

void vet_queue_retry_target(vet_queue *queue, const vet_target *target) {
    health_of(queue, target)->failed_opens = 0;
}

static void note_health(vet_queue *queue, const vet_work *work, const vet_supervised *worker) {
    if (!work->request.target)
        return;
    vet_target_health *health = health_of(queue, work->request.target);
    health->failed_opens = work->outcome.phase == VET_PHASE_CONTEXT ? health->failed_opens + 1 : 0;
    health->stuck |= worker->child.abandoned;
}

static bool is_done(const vet_work *work) {
    return work->job >= vet_request_outcomes(&work->request);
}

static bool hand_over_outcome(vet_work *work, vet_error *error) {
    if (work->outcome.mistake) {
        vet_error_set(error, VET_ERROR_SCRIPT, "%s", work->outcome.reason);
        return false;
    }
    bool ok = !work->on_outcome || work->on_outcome(work, error);
    work->job += !vet_request_is_streamed(&work->request);
    work->phase = VET_PHASE_START;
    return ok;
}

static bool may_begin(turn *current, const vet_work *work) {
    if (!current->has_outcome || work->request.jobs.items[work->job].continues)
        return true;
    VET_EACH (lock, current->locks)
        current->ending = current->ending || vet_lock_is_wanted(*lock);
    return !current->ending;
}

static bool blame_host(const vet_work *work, const char *trouble, vet_error *error) {
    const vet_request *request = &work->request;
    const char *name = request->target ? request->target->id : request->jobs.items[0].name;
    return vet_unavailable(error, "no verdict on %s%s, as the host is at fault: %s",
                           request->target ? "" : "backend ", name, trouble);
}

// Takes the work as far as it goes without waiting.
static bool advance(turn *current, vet_work *work, vet_supervised *worker, vet_error *error) {
    while (!is_done(work) && !vet_interrupted()) {
        const char *loss = vet_queue_loss(current->queue, work->request.target);
        if (loss) {
            vet_supervised_end(worker);
            vet_outcome_clear(&work->outcome);
            work->outcome = vet_outcome_of(VET_ERROR, loss);
        } else {
            if (!worker->busy && !may_begin(current, work))
                return true;
            if (!worker->busy && !vet_supervised_begin(worker, work, error))
                return false;
            vet_scoped char *trouble = NULL;
            if (!vet_supervised_listen(worker, work, &trouble))
                return !work->on_wait || work->on_wait(work, error);
            if (trouble)
                return blame_host(work, trouble, error);
            note_health(current->queue, work, worker);
            current->has_outcome = true;
        }
        if (!hand_over_outcome(work, error))
            return false;
    }
    if (is_done(work))
        vet_supervised_end(worker);
    return true;
}

static bool take_locks(turn *current, const vet_work *works, size_t count, vet_error *error) {
    const vet_device *locked = NULL;
    for (size_t i = 0; i < count; i++) {
        const vet_target *target = works[i].request.target;
        if (!target || target->device == locked || is_done(&works[i]) ||
            vet_queue_loss(current->queue, target))
            continue;
        locked = target->device;
        int lock;
        if (!vet_lock_take(locked, works[i].request.wait_s, &lock, error))
            return false;
        VET_APPEND(current->locks, lock);
    }
    return true;
}

// No worker outlasts the turn: even an idle context holds memory, and makes a device count as
// shared for whoever measures on it next.
static bool run_workers(turn *current, vet_work *works, size_t count, vet_error *error) {
    vet_scoped vet_supervised *workers = vet_alloc(count, sizeof *workers);
    vet_scoped vet_child **children = vet_alloc(count, sizeof(vet_child *));
    bool ok = true;
    for (size_t busy = count; ok && busy > 0;) {
        busy = 0;
        for (size_t i = 0; ok && i < count; i++) {
            ok = advance(current, &works[i], &workers[i], error);
            if (workers[i].busy)
                children[busy++] = &workers[i].child;
        }
        if (ok && vet_interrupted())
            ok = vet_unavailable(error, "interrupted");
        if (ok && busy > 0)
            vet_child_wait(children, busy, WAIT_MS);
    }
    for (size_t i = 0; i < count; i++)
        vet_supervised_end(&workers[i]);
    return ok;
}

bool vet_queue_run(vet_queue *queue, vet_work *works, size_t count, vet_error *error) {
    bool ok = true;
    for (bool jobs_left = true; ok && jobs_left;) {
        turn current = {queue};
        ok =
            take_locks(&current, works, count, error) && run_workers(&current, works, count, error);
        VET_EACH (lock, current.locks)
            vet_lock_release(*lock);
        free(current.locks.items);
        jobs_left = current.ending;
    }
    return ok;
}

void vet_work_clear(vet_work *work) {
    vet_request_clear(&work->request);
    vet_outcome_clear(&work->outcome);
}
