#include "select/suite_writer.h"

#include "base/files.h"
#include "base/units.h"

void vet_suite_writer_add(vet_suite_writer *writer, const vet_settings *settings,
                          const char *variant, const char *target) {
    if (!vet_names_have(&writer->targets, target))
        VET_APPEND(writer->targets, target);
    vet_text_add(&writer->text, "\n[case %s %zu]\non = %s\n", settings->of->name,
                 ++writer->sections, target);
    vet_settings_add_keys(settings, variant, &writer->text);
}

bool vet_suite_writer_save(const vet_suite_writer *writer, const json_t *options,
                           vet_error *error) {
    vet_text text = {0};
    vet_text_add(&text, "[suite]\nsummary = the settings that `gpuvet tune` found\n");
    VET_EACH (target, writer->targets)
        vet_text_add(&text, "target = %s\n", *target);
    if (json_object_get(options, "seed"))
        vet_text_add(&text, "seed = %s\n", vet_label_exact(vet_json_real(options, "seed")).text);
    vet_text_add_bytes(&text, writer->text.data, writer->text.length);
    bool ok = vet_file_replace(writer->path, text.data, text.length, error);
    error->unavailable = !ok;
    free(text.data);
    return ok;
}

void vet_suite_writer_clear(vet_suite_writer *writer) {
    free(writer->text.data);
    free(writer->targets.items);
    *writer = (vet_suite_writer){0};
}
