// Stores a reproducer's files in place of an earlier one's. The last line of run.sh lists them, so
// that they can be told from whatever else the user keeps in the folder.
#include "codegen/reproducer/parts.h"

#include "base/files.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SCRIPT_BYTES = 1 << 20 };
static const char list_opening[] = "\n# gpuvet wrote these files:";

// The files that an earlier reproducer lists, with spaces between them. The caller frees it.
static char *earlier_files(const char *folder) {
    vet_error ignored;
    vet_scoped char *path = vet_format("%s/" VET_RUN_SCRIPT, folder);
    vet_scoped char *script = vet_file_read_text(path, MOST_SCRIPT_BYTES, &ignored);
    const char *line = script ? strstr(script, list_opening) : NULL;
    const char *names = line ? line + strlen(list_opening) : "";
    return vet_format("%.*s", (int)strcspn(names, "\n"), names);
}

// `names` is cut into its words. A path is not followed out of the folder.
static void remove_files(const char *folder, char *names) {
    VET_EACH_PART (name, names, " ") {
        vet_scoped char *path = vet_format("%s/%s", folder, name);
        if (*name && !strchr(name, '/'))
            unlink(path);
    }
}

static bool write_script(const char *path, const char *text, const vet_draft_files *files,
                         vet_error *error) {
    vet_scoped vet_text script = {0};
    vet_text_add(&script, "%s%s", text, list_opening);
    VET_EACH (file, *files)
        vet_text_add(&script, " %s", file->name);
    vet_text_add(&script, "\n");
    if (!vet_file_write(path, script.data, script.length, error))
        return false;
    chmod(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    return true;
}

bool vet_reproducer_store(const vet_draft_files *files, const char *folder, vet_error *error) {
    vet_scoped char *earlier = earlier_files(folder);
    VET_EACH (file, *files) {
        vet_scoped char *path = vet_format("%s/%s", folder, file->name);
        if (access(path, F_OK) == 0 && !vet_has_word(earlier, file->name))
            return vet_fail(error, "%s is in the way; choose another --output", path);
    }
    if (!vet_folder_make(folder, error))
        return false;
    remove_files(folder, earlier);
    VET_EACH (file, *files) {
        vet_scoped char *path = vet_format("%s/%s", folder, file->name);
        bool is_script = vet_same(file->name, VET_RUN_SCRIPT);
        bool ok = is_script ? write_script(path, file->data, files, error)
                            : vet_file_write(path, file->data, file->bytes, error);
        if (!ok)
            return false;
    }
    return true;
}
