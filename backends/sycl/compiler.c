// Has the user's SYCL compiler build the host's side and each kernel. That takes seconds, so what
// it makes is kept in the user's cache.
#include "api.h"

#include "base/embedded.h"
#include "base/random.h"
#include "module.h"

#include <dlfcn.h>
#include <inttypes.h>

static const vet_compiler sycl_compiler = {
    .variable = "SYCLCXX",
    .usual = {"icpx -fsycl"},
    .missing = "no SYCL compiler is installed (icpx)",
};

// Intel's compiler reorders arithmetic and approximates by default.
static vet_names flags_for(vet_math math) {
    vet_names flags = {0};
    VET_APPEND(flags, "-ffp-model=precise");
    vet_module_add_flags(&flags, math);
    return flags;
}

static uint64_t add_text(uint64_t digest, const char *text) {
    return text ? vet_digest(digest, text, strlen(text) + 1) : digest;
}

// Of all that decides what the compiler makes.
static uint64_t digest_of(const char *compiler, const vet_names *flags, const char *source) {
    uint64_t digest = add_text(0, getenv(sycl_compiler.variable));
    digest = add_text(digest, compiler);
    VET_EACH (flag, *flags)
        digest = add_text(digest, *flag);
    return add_text(digest, source);
}

// NULL if the user has no folder for caches.
static char *cached_path(uint64_t digest) {
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (caches && *caches == '/')
        return vet_format("%s/gpuvet/sycl/%016" PRIx64 ".so", caches, digest);
    if (home && *home == '/')
        return vet_format("%s/.cache/gpuvet/sycl/%016" PRIx64 ".so", home, digest);
    return NULL;
}

static const void *find(void *module, const char *symbol, vet_error *error) {
    const void *address = module ? dlsym(module, symbol) : NULL;
    if (module && !address)
        vet_fail(error, "what the SYCL compiler made lacks %s", symbol);
    return address;
}

const sycl_runtime *vet_sycl_load_runtime(vet_text *compiler, vet_error *error) {
    if (!vet_compiler_describe(&sycl_compiler, compiler, error))
        return NULL;
    vet_scoped char *source = vet_format("%s%s", vet_embedded("backends/sycl/runtime.h"),
                                         vet_embedded("backends/sycl/runtime.cpp"));
    vet_scoped vet_names flags = flags_for(VET_MATH_STRICT);
    vet_scoped char *kept = cached_path(digest_of(compiler->data, &flags, source));
    void *module = vet_module_load(&sycl_compiler, source, &flags, kept, error);
    return find(module, "vet_sycl_runtime", error);
}

bool vet_sycl_load_kernel(const char *compiler, const vet_program_desc *desc, sycl_kernel *kernel,
                          vet_error *error) {
    vet_scoped vet_names flags = flags_for(desc->math);
    uint64_t digest = digest_of(compiler, &flags, desc->source);
    vet_scoped char *name = vet_format("-DVET_KERNEL_NAME=vet_kernel_%016" PRIx64, digest);
    VET_APPEND(flags, name);
    const char *persists = getenv("SYCL_CACHE_PERSISTENT");
    vet_scoped char *kept = persists && vet_same(persists, "0") ? NULL : cached_path(digest);
    void *module = vet_module_load(&sycl_compiler, desc->source, &flags, kept, error);
    *kernel = (sycl_kernel){find(module, "vet_builds", error), find(module, "vet_launches", error)};
    return kernel->builds && kernel->launches;
}
