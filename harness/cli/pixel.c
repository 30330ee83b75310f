// Draws a snippet of GLSL on each GLSL backend, as an unchecked script, and compares the pictures.
#include "cli/planned.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "report/text/print.h"
#include "results/document.h"
#include "results/result.h"
#include "runner/run.h"
#include "runner/select/options.h"

// Backends may round a channel to either side.
enum { USUAL_SIDE = 512, MOST_SIDE = 8192, FAIR_LEVELS = 1, MOST_SNIPPET_BYTES = 1 << 16 };

static bool write_script(const char *path, const json_t *given, vet_error *error) {
    const json_t *snippet = json_array_get(json_object_get(given, "operands"), 0);
    vet_scoped vet_text text = {0};
    vet_text_add(&text, "local width, height, snippet = %.0f, %.0f, \"",
                 vet_option_number(given, "width", USUAL_SIDE),
                 vet_option_number(given, "height", USUAL_SIDE));
    const char *c = json_string_value(snippet);
    for (c += vet_starts_with(c, "\xef\xbb\xbf") ? 3 : 0; *c; c++)
        if (!vet_starts_with(c, "\r\n"))
            vet_text_add(&text, "\\%03u", *c == '\r' ? '\n' : (unsigned char)*c);
    vet_text_add(&text, "\" %s", vet_embedded("cases/templates/pixel.lua"));
    return vet_file_write(path, text.data, text.length, error) || vet_as_unavailable(error);
}

static bool measure(vet_selection *selection, vet_store *store, const json_t *given,
                    const char *folder, vet_error *error) {
    vet_scoped char *script = vet_format("%s/pixel.lua", folder);
    vet_scoped char *results = vet_format("%s/results.json", folder);
    json_auto_t *asked = json_deep_copy(given);
    json_object_update_new(asked, json_pack("{s:[o], s:o}", "operands", vet_json_string(script),
                                            "images", vet_json_string(folder)));
    for (const vet_backend *const *backend = vet_backends; *backend; backend++)
        if (!vet_backend_takes_glsl(*backend))
            json_array_append_new(vet_json_array_at(asked, "exclude"),
                                  json_string((*backend)->name));
    bool ok = write_script(script, given, error) &&
              vet_selection_read(selection, asked, NULL, error) && vet_cli_plan(selection, error);
    if (ok) {
        json_auto_t *chosen = vet_selection_to_json(selection);
        json_t *document = vet_document_create(selection->inventory.description, chosen, "", 1);
        ok = vet_store_open(store, document, results, false, error) &&
             vet_benchmark_run(selection, store, error) &&
             (!vet_interrupted() || vet_unavailable(error, "interrupted"));
    }
    // The script is none of the user's, so its name and line would only puzzle.
    if (!ok && error->kind == VET_ERROR_SCRIPT && vet_starts_with(error->text, script))
        vet_fail(error, "%s", strchr(error->text + strlen(script), ' ') + 1);
    return ok;
}

static bool compare(const vet_picture *first, const vet_picture *other, json_t *entry) {
    size_t differing = 0;
    int largest = 0;
    for (size_t i = 0; i < (size_t)first->width * first->height; i++) {
        int levels = 0;
        for (int channel = 0; channel < 3; channel++)
            levels = VET_MAX(levels, abs(first->pixels[i][channel] - other->pixels[i][channel]));
        differing += levels > FAIR_LEVELS;
        largest = VET_MAX(largest, levels);
    }
    vet_json_set_real(entry, "differing_pixels", (double)differing);
    vet_json_set_real(entry, "largest_difference", largest);
    return differing == 0;
}

// The first picture goes to the output, and the others are compared with it.
static bool summarise(const json_t *results, const char *output, json_t *report, vet_error *error) {
    vet_picture first = {0};
    bool ok = true;
    bool agree = true;
    VET_JSON_EACH (result, results) {
        bool refused =
            vet_json_is(result, "status", "error") && vet_json_is(result, "phase", "compile");
        json_t *entry = json_pack("{s:b}", "refused", refused);
        static const char *const kept[] = {"target", "backend", "device", "status", "reason"};
        for (size_t i = 0; i < VET_COUNT(kept); i++)
            vet_json_copy_key(entry, result, kept[i]);
        if (refused)
            vet_json_set_text(entry, "status", "skip");
        json_array_append_new(vet_json_array_at(report, "results"), entry);
        vet_picture picture = {0};
        bool drawn = json_object_get(result, "runs");
        if (ok && drawn)
            ok = vet_picture_read(&picture, vet_json_text(result, "image"), error);
        if (!ok || !drawn) {
            free(picture.pixels);
            continue;
        }
        vet_json_set_real(entry, "pixel_s",
                          1 / vet_json_real(json_object_get(result, "rate"), "value"));
        vet_json_copy_key(entry, result, "timer");
        if (first.pixels) {
            agree &= compare(&first, &picture, entry);
            json_object_set_new(report, "agree", json_boolean(agree));
            free(picture.pixels);
        } else {
            first = picture;
            ok = vet_picture_write(&first, output, error) || vet_as_unavailable(error);
            vet_json_set_text(report, "output", output);
            vet_json_set_text(report, "drawn_by", vet_json_text(result, "target"));
        }
    }
    free(first.pixels);
    return ok;
}

// Drivers may differ in sin, pow and the like, so pictures that differ are no failure.
static vet_exit judge(const vet_selection *selection, const json_t *report) {
    const json_t *entries = json_object_get(report, "results");
    bool absent = vet_cli_tell_absent(selection, json_array_size(entries));
    bool refused = false;
    VET_JSON_EACH (entry, entries) {
        if (vet_status_is_failure(vet_json_text(entry, "status")))
            return VET_EXIT_FAILURE;
        refused |= vet_json_flag(entry, "refused");
    }
    bool drawn = json_object_get(report, "output");
    if (!drawn && refused)
        return VET_EXIT_USAGE;
    return !drawn || absent ? VET_EXIT_UNAVAILABLE : VET_EXIT_PASS;
}

static bool check_flags(const json_t *given, const char *output, vet_error *error) {
    const json_t *operands = json_object_get(given, "operands");
    if (json_array_size(operands) != 1)
        return vet_fail(error, "pixel takes one snippet, in quotes, as in `gpuvet pixel "
                               "'gl_FragColor = vec4(texcoords, 0, 1);'`");
    const char *snippet = json_string_value(json_array_get(operands, 0));
    if (strlen(snippet) > MOST_SNIPPET_BYTES)
        return vet_fail(error, "a snippet has at most %d bytes", MOST_SNIPPET_BYTES);
    if (!strstr(snippet, "gl_FragColor"))
        return vet_fail(error, "the snippet does not set gl_FragColor; for one in a file, write "
                               "`gpuvet pixel \"$(cat FILE)\"`");
    if (!vet_path_has_extension(output, ".png"))
        return vet_fail(error, "--output: the picture's name ends in .png, and %s does not",
                        output);
    return vet_file_prepare(output, error);
}

static vet_exit run(const json_t *given, vet_error *error) {
    const char *output = vet_option_text(given, "output");
    output = output ? output : "pixel.png";
    vet_scoped_selection selection = {0};
    vet_store store = {0};
    json_auto_t *report = json_object();
    vet_scoped char *folder =
        check_flags(given, output, error) ? vet_folder_make_temporary(error) : NULL;
    bool ok = folder && measure(&selection, &store, given, folder, error) &&
              summarise(json_object_get(store.document, "results"), output, report, error);
    vet_folder_remove(folder);
    if (ok)
        (vet_wants_json(given) ? vet_json_print : vet_report_pixels)(report);
    vet_exit status = ok ? judge(&selection, report) : vet_cli_refuse(error);
    vet_store_clear(&store);
    return status;
}

static const vet_option options[] = {
    {"output", "FILE.png", VET_OPTION_TEXT, "the picture (pixel.png)"},
    {"width", "N", VET_OPTION_WHOLE, "the size in pixels (512)", 1, MOST_SIDE},
    {"height", "N", VET_OPTION_WHOLE, "the size in pixels (512)", 1, MOST_SIDE},
    VET_WAIT_OPTION,
    {0},
};

const vet_cli_command vet_command_pixel = {
    .name = "pixel",
    .operands = "SNIPPET",
    .summary = "Draw and time GLSL that sets gl_FragColor from texcoords, on each GLSL backend.",
    .options = {options, vet_target_options, vet_run_options, vet_format_options},
    .run = run,
};
