// Writes the source that a driver compiles: a prelude that makes the kernel subset legal in the
// driver's language, the declarations that the plan implies, the kernel as written, and an entry.
// A standalone kernel gets only its defines and includes.
#pragma once

#include "backend.h"
#include "base/text.h"

// A kernel's `print` appends records to a buffer of uints, whose first counts them. A record is
// the line, the three ids, the vet_type, and four words of value.
enum { VET_PRINT_RECORDS = 256, VET_PRINT_RECORD_WORDS = 9 };

typedef struct {
    const vet_dialect *dialect;
    const char *folder; // if not NULL, a kernel file here takes the place of the built-in one
    bool print;         // `print` works; otherwise it does nothing
} vet_source_options;

// From `generated_line` on, the text is `file` from `line` on.
typedef struct {
    int generated_line, line;
    char *file;
} vet_mark;

typedef VET_LIST(vet_mark) vet_marks;

typedef struct {
    char *text; // or a SPIR-V module
    size_t bytes;
    bool binary;
    size_t kernel_start;   // the bytes of prelude and declarations before a portable kernel
    vet_marks marks;       // of a standalone kernel
    char *usage;           // all else that tells two programs of this text apart
    char *files;           // which file each of GLSL's source numbers means, for a compiler's log
    bool prints;           // it takes the print buffer after its bindings
    bool may_need_doubles; // the target has none, and the kernel names them in a macro or an #if
} vet_source;

bool vet_source_write(const vet_plan *plan, const vet_dispatch *dispatch,
                      const vet_source_options *options, vet_source *source, vet_error *error);
void vet_source_clear(vet_source *source);

// What a backend needs to compile it. `source` and `dispatch` are borrowed.
vet_program_desc vet_source_describe(const vet_source *source, const vet_plan *plan,
                                     const vet_dispatch *dispatch);

// Makes a compiler's refusal name the kernel's own files and lines. One for want of doubles becomes
// a skip.
void vet_source_explain(const vet_source *source, const vet_kernel *kernel,
                        const vet_dialect *dialect, vet_error *error);

bool vet_source_same(const vet_source *a, const vet_source *b);

// A digest of the kernels of a plan as written, with their constants and workgroup sizes. It is the
// same for every backend.
bool vet_source_digest(const vet_plan *plan, const char *folder, uint64_t *digest,
                       vet_error *error);
