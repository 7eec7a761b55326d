// api_values_test.c: values, properties, calls and exceptions, as a host uses them.
#include <math.h>

#include "host.h"

HOST_TEST(values_know_their_types) {
    const struct {
        fj_value value;
        fj_type type;
        const char *text;
    } rows[] = {
        {fj_undefined(), FJ_TYPE_UNDEFINED, "undefined"},
        {fj_null(), FJ_TYPE_NULL, "null"},
        {fj_bool(true), FJ_TYPE_BOOLEAN, "true"},
        {fj_number(-1.5), FJ_TYPE_NUMBER, "-1.5"},
        {fj_number(-nan("0x7ffffffffffff")), FJ_TYPE_NUMBER, "NaN"},
        {fj_bigint(cx, INT64_MIN), FJ_TYPE_BIGINT, "-9223372036854775808"},
        {fj_bigint_unsigned(cx, UINT64_MAX), FJ_TYPE_BIGINT, "18446744073709551615"},
        {fj_string(cx, "né 🙂", FJ_STRLEN), FJ_TYPE_STRING, "né 🙂"},
        {fj_string(cx, NULL, 0), FJ_TYPE_STRING, ""},
        {fj_symbol(cx, "tag"), FJ_TYPE_SYMBOL, "Symbol(tag)"},
        {fj_object(cx), FJ_TYPE_OBJECT, "[object Object]"},
        {fj_array(cx, NULL, 0), FJ_TYPE_OBJECT, ""},
        {eval(cx, "() => 1"), FJ_TYPE_FUNCTION, "() => 1"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        assert_int_equal(fj_type_of(rows[i].value), rows[i].type);
        assert_gives(cx, rows[i].value, rows[i].text);
    }
    assert_int_equal(fj_type_of(fj_exception()), FJ_TYPE_EXCEPTION);
    assert_true(fj_is_array(eval(cx, "[]")) && !fj_is_array(eval(cx, "new Proxy([], {})")));
    assert_true(fj_is_error(eval(cx, "new TypeError")) && !fj_is_error(fj_object(cx)));
    assert_true(fj_to_bool(eval(cx, "'0'")) && !fj_to_bool(fj_exception()));
}

HOST_TEST(text_is_always_utf8) {
    size_t size;
    assert_memory_equal(fj_to_utf8(cx, eval(cx, "'a\\0\\ud800'"), &size), "a\0\xef\xbf\xbd", 6);
    assert_int_equal(size, 5);
    assert_gives(cx, fj_string(cx, "a\xff", 2), "a\xef\xbf\xbd");
    assert_throws(cx, eval(cx, "\n'\xe9'"),
                  "SyntaxError: test.js:2:2: the source is not UTF-8 (byte 0xE9)");
}

HOST_TEST(numbers_convert) {
    double number;
    int32_t small;
    int64_t wide;
    uint64_t natural;
    assert_true(fj_to_double(cx, eval(cx, "({ valueOf: () => '2.5' })"), &number) && number == 2.5);
    assert_true(!fj_to_double(cx, eval(cx, "1n"), &number) && number == 0);
    assert_true(fj_to_int32(cx, fj_number(4294967295.5), &small) && small == -1);
    assert_true(fj_to_int64(cx, eval(cx, "-(2n ** 63n)"), &wide) && wide == INT64_MIN);
    assert_true(fj_to_int64(cx, fj_number(-0x1p60), &wide) && wide == -(INT64_C(1) << 60));
    assert_true(fj_to_uint64(cx, eval(cx, "2n ** 64n - 1n"), &natural) && natural == UINT64_MAX);
    assert_false(fj_to_int64(cx, eval(cx, "2n ** 63n"), &wide));
    assert_gives(cx, fj_catch(cx),
                 "RangeError: 9223372036854775808 does not fit in 64 signed bits");
    assert_false(fj_to_uint64(cx, fj_number(-1), &natural));
    assert_false(fj_to_int64(cx, fj_number(0.5), &wide));
    assert_false(fj_to_int64(cx, eval(cx, "'1'"), &wide));
    fj_value big = fj_to_bigint(cx, fj_string(cx, "0x10000000000000000", FJ_STRLEN));
    assert_gives(cx, fj_equal(cx, big, eval(cx, "2n ** 64n")), "true");
}

HOST_TEST(json_goes_both_ways) {
    fj_value value = fj_parse_json(cx, "{\"é\": [1, null]}", FJ_STRLEN);
    assert_gives(cx, fj_to_json(cx, value, 0), "{\"é\":[1,null]}");
    assert_gives(cx, fj_to_json(cx, fj_get(cx, value, "é"), 1), "[\n 1,\n null\n]");
    assert_true(fj_is_exception(fj_parse_json(cx, "{", 1)));
    assert_true(fj_is_exception(fj_parse_json(cx, NULL, 0)));
    assert_true(fj_is_array(fj_parse_json(cx, "\xef\xbb\xbf[\r\n]\r\n", FJ_STRLEN)));
    assert_string_equal(fj_describe_error(cx, fj_catch(cx)).name, "SyntaxError");
}

HOST_TEST(properties_act_as_in_strict_code) {
    fj_value symbol = fj_symbol(cx, NULL);
    fj_value o = fj_set(cx, fj_object(cx), "a", fj_number(1));
    o = fj_set_key(cx, fj_set_index(cx, o, 7, fj_null()), symbol, fj_number(3));
    o = fj_define(cx, o, "fixed", fj_number(4), FJ_ENUMERABLE);
    o = fj_define_accessor(cx, o, "twice", eval(cx, "(function () { return 2 * this.a; })"),
                           fj_undefined(), 0);
    assert_gives(cx, fj_keys(cx, o), "7,a,fixed");
    assert_gives(cx, fj_get(cx, o, "7"), "null");
    assert_gives(cx, fj_get_index(cx, o, 7), "null");
    assert_gives(cx, fj_get_key(cx, o, symbol), "3");
    assert_gives(cx, fj_get(cx, o, "twice"), "2");
    assert_true(fj_is_exception(fj_set(cx, o, "fixed", fj_null())));
    assert_true(fj_is_exception(fj_delete(cx, o, "fixed")));
    assert_gives(cx, fj_delete(cx, o, "a"), "true");
    assert_gives(cx, fj_has(cx, o, "a"), "false");
    assert_gives(cx, fj_has(cx, o, "toString"), "true");
    assert_throws(cx, fj_has(cx, fj_number(1), "a"), "TypeError: 1 is not an object");
    assert_gives(cx, fj_get_prototype(cx, fj_set_prototype(cx, o, fj_null())), "null");
    size_t length;
    assert_true(fj_length(cx, eval(cx, "[1, 2, 3]"), &length) && length == 3);
    assert_false(fj_length(cx, fj_null(), &length));
}

HOST_TEST(functions_are_called_and_constructed) {
    fj_value arguments[] = {fj_number(2), fj_number(3)};
    fj_value point =
        eval(cx, "(class { constructor(x) { this.x = x; } plus(n) { return this.x + n; } })");
    fj_value instance = fj_construct(cx, point, 1, arguments);
    assert_gives(cx, fj_instance_of(cx, instance, point), "true");
    assert_gives(cx, fj_invoke(cx, instance, "plus", 1, arguments + 1), "5");
    assert_gives(cx, fj_call(cx, eval(cx, "Math.pow"), fj_undefined(), 2, arguments), "8");
    assert_throws(cx, fj_invoke(cx, fj_object(cx), "go", 0, NULL),
                  "TypeError: #<Object>.go is not a function");
    assert_throws(cx, fj_call(cx, fj_null(), fj_null(), 0, NULL),
                  "TypeError: null is not a function");
}

static fj_value count_calls(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                            void *calls) {
    return argc ? fj_throw_range_error(cx, "%zu too many", argc) : fj_number(++*(int *)calls);
}

static fj_value give_data(fj_context *cx, fj_value self, size_t argc, const fj_value *argv,
                          void *value) {
    return *(fj_value *)value;
}

HOST_TEST(native_functions_return_and_throw) {
    int calls = 0;
    fj_value mistake = fj_exception();
    add_function(cx, "count", count_calls, &calls);
    add_function(cx, "careless", give_data, &mistake);
    assert_evals(cx, "[count(), count(), count.name]", "1,2,count");
    assert_evals(cx, "count(1, 2)", "throws RangeError: 2 too many");
    assert_evals(cx, "for (let i = 0; i < 1e5; i++) count()", "100002");
    assert_evals(cx, "careless()", "throws TypeError: A native function failed without throwing");
    mistake = 0;
    assert_evals(cx, "careless()", "throws TypeError: A native function returned no value");
}

HOST_TEST(a_failure_passes_through_every_function) {
    static const fj_class type = {"Thing"};
    fj_value o = fj_object(cx), f = eval(cx, "(function () {})"), promise = fj_promise(cx);
    fj_value x = eval(cx, "throw 'first'");
    const fj_value outcomes[] = {
        fj_array(cx, &x, 1),
        fj_to_json(cx, x, 0),
        fj_to_bigint(cx, x),
        fj_equal(cx, o, x),
        fj_instance_of(cx, x, f),
        fj_get(cx, x, "a"),
        fj_get_index(cx, x, 0),
        fj_get_key(cx, o, x),
        fj_set(cx, o, "a", x),
        fj_set_index(cx, o, 0, x),
        fj_set_key(cx, o, x, o),
        fj_has(cx, x, "a"),
        fj_delete(cx, x, "a"),
        fj_keys(cx, x),
        fj_define(cx, o, "a", x, 0),
        fj_define(cx, x, "a", o, 0),
        fj_define_accessor(cx, o, "a", o, x, 0),
        fj_get_prototype(cx, x),
        fj_set_prototype(cx, o, x),
        fj_call(cx, x, o, 0, NULL),
        fj_call(cx, f, x, 0, NULL),
        fj_call(cx, f, o, 1, &x),
        fj_invoke(cx, o, "a", 1, &x),
        fj_construct(cx, f, 1, &x),
        fj_closure(cx, "f", give_data, x),
        fj_throw_value(cx, x),
        fj_compile_script(cx, x),
        fj_compile_module(cx, x),
        fj_run_script(cx, x),
        fj_run_module(cx, x),
        fj_native_module(cx, x),
        fj_define_module(cx, "m", x),
        fj_detach_buffer(cx, x),
        fj_typed_array(cx, FJ_INT8, x, 0, 0),
        fj_resolve(cx, promise, x),
        fj_reject(cx, x, o),
        fj_then(cx, x, f, f),
        fj_then(cx, o, f, x),
        fj_enqueue_job(cx, x),
        fj_root_value(fj_root_new(cx, x)),
    };
    for (size_t i = 0; i < sizeof outcomes / sizeof *outcomes; i++)
        assert_true(fj_is_exception(outcomes[i]));
    size_t size;
    double number;
    int64_t integer;
    assert_false(fj_to_utf8(cx, x, NULL) || fj_bytes(cx, x, &size) || fj_state(cx, x, &type) ||
                 fj_length(cx, x, &size) || fj_to_double(cx, x, &number) ||
                 fj_to_int64(cx, x, &integer));
    assert_int_equal(fj_failure_kind(cx), FJ_THROWN);
    assert_throws(cx, x, "first");
}

HOST_TEST(errors_say_where_they_came_from) {
    assert_true(
        fj_is_exception(eval(cx, "function f() {\n  throw new RangeError('far');\n}\nf()")));
    fj_value error = fj_catch(cx);
    for (int i = 0; i < 2; i++) { // reading the stack does not lose the place
        fj_error_info info = fj_describe_error(fj_context_new(runtime), error);
        assert_string_equal(info.name, "RangeError");
        assert_string_equal(info.message, "far");
        assert_string_equal(info.file, "test.js");
        assert_int_equal(info.line, 2);
        assert_int_equal(info.column, 9);
        assert_string_equal(info.stack,
                            "RangeError: far\n    at f (test.js:2:9)\n    at test.js:4:1");
    }
    fj_error_info info = fj_describe_error(cx, fj_eval(cx, "1 +\n  )", FJ_STRLEN, "bad.js"));
    assert_string_equal(info.name, "SyntaxError");
    assert_string_equal(info.file, "bad.js");
    assert_true(info.line == 2 && info.column == 3);
    info = fj_describe_error(cx, eval(cx, "throw 42"));
    assert_true(!*info.name && !*info.file && !*info.stack && info.line == 0);
    assert_string_equal(info.message, "42");
}

HOST_TEST(describing_an_error_runs_no_script) {
    fj_describe_error(cx, eval(cx, "var ran = 0; const spy = () => { ran++; return ''; };"
                                   "class E extends Error { get name() { return spy(); } };"
                                   "throw new E"));
    fj_describe_error(cx, eval(cx, "throw Object.defineProperty(Error(), 'stack', { get: spy })"));
    fj_describe_error(cx, eval(cx, "Error.prototype.name = { toString: spy }; throw Error()"));
    fj_describe_error(cx, eval(cx, "throw new Proxy({}, new Proxy({}, { get: spy }))"));
    assert_evals(cx, "ran", "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LISTED(values_know_their_types),
        LISTED(text_is_always_utf8),
        LISTED(numbers_convert),
        LISTED(json_goes_both_ways),
        LISTED(properties_act_as_in_strict_code),
        LISTED(functions_are_called_and_constructed),
        LISTED(native_functions_return_and_throw),
        LISTED(a_failure_passes_through_every_function),
        LISTED(errors_say_where_they_came_from),
        LISTED(describing_an_error_runs_no_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
