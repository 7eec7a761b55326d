// std.c: arguments, the environment, exit, the standard streams and files. Every call blocks.
#include "std.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "encoding.h"
#include "files.h"
#include "output.h"
#include "report.h"

// Conversions

// NULL if it throws.
static const char *to_path(fj_context *cx, fj_value value) {
    size_t size = 0;
    const char *path = fj_type_of(value) == FJ_TYPE_STRING ? fj_to_utf8(cx, value, &size) : "?";
    if (!path || strlen(path) == size)
        return path;
    fj_throw_type_error(cx, "A path must be a string with no null character");
    return NULL;
}

// Of a string, a buffer or a view. NULL if it throws.
static const char *to_bytes(fj_context *cx, fj_value value, size_t *size) {
    return fj_type_of(value) == FJ_TYPE_STRING ? fj_to_utf8(cx, value, size)
                                               : fj_bytes(cx, value, size);
}

// `offset` is where the bytes lie in all that `name` holds.
static fj_value to_text(fj_context *cx, const char *bytes, size_t size, const char *name,
                        size_t offset) {
    size_t valid = diagnostics_utf8_size(bytes, size);
    if (valid < size)
        return fj_throw_type_error(cx, "Cannot read '%s' as text: it is not UTF-8 at byte %zu",
                                   name, offset + valid);
    size_t mark = offset == 0 ? encoding_mark_size(bytes, size) : 0;
    return fj_string(cx, bytes + mark, size - mark);
}

// Files

static fj_value read_whole_file(fj_context *cx, fj_value name, bool as_text) {
    const char *path = to_path(cx, name);
    if (!path)
        return fj_exception();
    Contents contents = {0};
    fj_value result = files_read(cx, path, &contents);
    if (!fj_is_exception(result))
        result = as_text ? to_text(cx, contents.bytes, contents.size, path, 0)
                         : native_bytes(cx, contents.bytes, contents.size);
    files_release(cx, &contents);
    return result;
}

static NATIVE(read_text_file) { return read_whole_file(cx, ARG(0), true); }
static NATIVE(read_file) { return read_whole_file(cx, ARG(0), false); }

// Returns 0 or an error number.
static int write_and_close(int descriptor, const char *bytes, size_t size) {
    ssize_t count = 0;
    for (size_t at = 0; at < size && count >= 0; at += count)
        count = write(descriptor, bytes + at, size - at);
    int error = count < 0 ? errno : 0;
    return close(descriptor) == 0 || error ? error : errno;
}

static fj_value write_whole_file(fj_context *cx, fj_value name, fj_value contents, int flags) {
    size_t size;
    const char *path = to_path(cx, name), *bytes = path ? to_bytes(cx, contents, &size) : NULL;
    if (!bytes)
        return fj_exception();
    output_flush(); // the path may be /dev/stdout
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    int error = descriptor < 0 ? errno : write_and_close(descriptor, bytes, size);
    return error ? files_error(cx, "write", path, error) : fj_undefined();
}

static NATIVE(write_file) { return write_whole_file(cx, ARG(0), ARG(1), O_TRUNC); }
static NATIVE(append_file) { return write_whole_file(cx, ARG(0), ARG(1), O_APPEND); }

static int is_real_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

// A link is no directory, whatever it leads to, so a walk that trusts this meets no cycle.
static fj_value describe_entry(fj_context *cx, int folder, const char *name) {
    struct stat status;
    bool is_directory =
        fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
    fj_value entry = fj_set(cx, fj_object(cx), "name", native_text(cx, name));
    return fj_set(cx, entry, "isDirectory", fj_bool(is_directory));
}

static NATIVE(read_directory) {
    const char *path = to_path(cx, ARG(0));
    if (!path)
        return fj_exception();
    struct dirent **entries = NULL;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int count = folder < 0 ? -1 : scandirat(folder, ".", &entries, is_real_entry, alphasort);
    fj_value list = count < 0 ? files_error(cx, "list", path, errno) : fj_array(cx, NULL, 0);
    for (int i = 0; i < count; i++) {
        list = fj_set_index(cx, list, i, describe_entry(cx, folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    if (folder >= 0)
        close(folder);
    return list;
}

// Standard streams

static const char input_name[] = "standard input";

static struct {
    Contents contents;
    size_t start;  // of what has not been given out
    size_t offset; // of that, in the whole stream
} input;

static const char *take_input(size_t size) {
    input.start += size;
    input.offset += size;
    return input.contents.bytes + input.start - size;
}

static fj_value read_all_input(fj_context *cx, bool as_text) {
    output_flush();
    CHECKED(files_read_rest(cx, STDIN_FILENO, input_name, &input.contents));
    size_t size = input.contents.size - input.start, offset = input.offset;
    const char *bytes = take_input(size);
    fj_value result =
        as_text ? to_text(cx, bytes, size, input_name, offset) : native_bytes(cx, bytes, size);
    files_release(cx, &input.contents);
    input.start = 0;
    return result;
}

static NATIVE(read_input_text) { return read_all_input(cx, true); }
static NATIVE(read_input) { return read_all_input(cx, false); }

// Reads until a line is whole or the input has ended. Returns its size, with its end.
static fj_value fill_line(fj_context *cx, size_t *size) {
    Contents *contents = &input.contents;
    for (size_t searched = 0;; searched = *size) {
        *size = contents->size - input.start;
        const char *line = *size ? contents->bytes + input.start : "";
        const char *end = memchr(line + searched, '\n', *size - searched);
        if (end) {
            *size = end + 1 - line;
            return fj_undefined();
        }
        if (input.start > 0)
            memmove(contents->bytes, line, *size);
        contents->size = *size;
        input.start = 0;
        output_flush();
        if (!fj_to_bool(CHECKED(files_read_more(cx, STDIN_FILENO, input_name, contents))))
            return fj_undefined();
    }
}

static NATIVE(read_line) {
    size_t size, offset = input.offset;
    CHECKED(fill_line(cx, &size));
    if (size == 0)
        return fj_null();
    const char *line = take_input(size);
    if (line[size - 1] == '\n')
        size -= size > 1 && line[size - 2] == '\r' ? 2 : 1;
    return to_text(cx, line, size, input_name, offset);
}

static fj_value write_stream(fj_context *cx, Stream stream, fj_value value) {
    size_t size;
    const char *bytes = to_bytes(cx, value, &size);
    if (!bytes)
        return fj_exception();
    output_write(stream, bytes, size);
    return fj_undefined();
}

static NATIVE(write_output) { return write_stream(cx, STREAM_OUTPUT, ARG(0)); }
static NATIVE(write_errors) { return write_stream(cx, STREAM_ERRORS, ARG(0)); }

static fj_value make_stream(fj_context *cx, int descriptor, const NamedNative *methods,
                            size_t count) {
    fj_value stream = fj_set(cx, fj_object(cx), "isTerminal", fj_bool(isatty(descriptor)));
    return native_add_all(cx, stream, methods, count);
}

// The process

static NATIVE(exit_now) {
    double status = 0;
    bool is_given = fj_type_of(ARG(0)) != FJ_TYPE_UNDEFINED;
    if (is_given && (fj_type_of(argv[0]) != FJ_TYPE_NUMBER || !fj_to_double(cx, argv[0], &status) ||
                     !(status >= 0 && status <= UINT8_MAX) || status != (int)status))
        return fj_throw_range_error(cx, "An exit status is a whole number from 0 to 255");
    report_exit((int)status);
}

static fj_value make_environment(fj_context *cx) {
    fj_value variables = fj_set_prototype(cx, fj_object(cx), fj_null());
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals)
            variables = fj_set_key(cx, variables, fj_string(cx, *entry, equals - *entry),
                                   native_text(cx, equals + 1));
    }
    return variables;
}

static const NamedNative functions[] = {
    {"exit", exit_now},        {"readFile", read_file},     {"readTextFile", read_text_file},
    {"writeFile", write_file}, {"appendFile", append_file}, {"readDirectory", read_directory},
};

static const NamedNative input_methods[] = {
    {"read", read_input}, {"readText", read_input_text}, {"readLine", read_line}};

fj_value std_make_module(fj_context *cx, const Command *command) {
    size_t skipped = command->path && command->argument_count > 0;
    fj_value exports = native_add_all(cx, fj_object(cx), functions, COUNT_OF(functions));
    exports =
        fj_set(cx, exports, "args",
               native_words(cx, command->arguments + skipped, command->argument_count - skipped));
    exports = fj_set(cx, exports, "env", make_environment(cx));
    exports = fj_set(cx, exports, "stdin",
                     make_stream(cx, STDIN_FILENO, input_methods, COUNT_OF(input_methods)));
    exports = fj_set(cx, exports, "stdout",
                     make_stream(cx, STDOUT_FILENO, &(NamedNative){"write", write_output}, 1));
    exports = fj_set(cx, exports, "stderr",
                     make_stream(cx, STDERR_FILENO, &(NamedNative){"write", write_errors}, 1));
    return fj_native_module(cx, exports);
}
