// date_parse.c: Date.parse.                                                       #sec-date.parse
//
// Text in the standard's format is read strictly. Anything else is read as browsers read it: a
// loose run of numbers and words, in which a colon marks the time, a sign after the time marks
// the zone, and the numbers left over are the date. The tests list the spellings.
#include "base/number_text.h"
#include "builtins/calendar.h"
#include "unicode/unicode.h"

enum { END = -1, HUGE_NUMBER = 100000000 };

typedef struct {
    const String *text;
    Clock *local_clock;
    uint32_t at;

    int numbers[3], number_count; // of the date, in the order written
    int month;                    // from 1, if it was named
    int clock[4], clock_count;    // hour, minute, second, millisecond
    int half_day;                 // 1 after AM, 2 after PM
    bool has_zone;
    int zone_minutes;
} Reader;

static int peek(const Reader *r) {
    return r->at < r->text->length ? string_at(r->text, r->at) : END;
}
static bool at_digit(const Reader *r) { return number_digit_value(peek(r)) < 10; }
static bool at_sign(const Reader *r) { return peek(r) == '+' || peek(r) == '-'; }
static bool at_space(const Reader *r) {
    return peek(r) != END && unicode_is_space_or_line_end(peek(r));
}
static bool at_letter(const Reader *r) { return peek(r) >= 'A' && !at_space(r); }

static bool accept(Reader *r, int character) {
    bool found = peek(r) == character;
    r->at += found;
    return found;
}

static int read_sign(Reader *r) { return string_at(r->text, r->at++) == '-' ? -1 : 1; }

// Returns how many digits there were.
static uint32_t read_number(Reader *r, int *number) {
    uint32_t start = r->at;
    for (*number = 0; at_digit(r); r->at++)
        *number = MIN(*number * 10 + (peek(r) - '0'), HUGE_NUMBER);
    return r->at - start;
}

// ":" minute [ ":" second [ "." fraction ] ], where the first two have `digits` digits if not 0.
static bool read_clock(Reader *r, int hour, uint32_t digits) {
    if (r->clock_count > 0)
        return false;
    r->clock[r->clock_count++] = hour;
    while (r->clock_count < 3 && accept(r, ':')) {
        uint32_t count = read_number(r, &r->clock[r->clock_count++]);
        if (digits && count != digits)
            return false;
    }
    if (r->clock_count == 3 && (accept(r, '.') || (!digits && accept(r, ':')))) {
        if (!at_digit(r))
            return false;
        for (int unit = 100; at_digit(r); unit /= 10, r->at++)
            r->clock[3] += (peek(r) - '0') * unit;
    }
    return r->clock_count > 1;
}

// sign ( hours [ ":" minutes ] | hhmm )
static bool read_loose_offset(Reader *r) {
    int sign = read_sign(r), hours, minutes = 0;
    uint32_t digits = read_number(r, &hours);
    if (accept(r, ':')) {
        digits += read_number(r, &minutes);
    } else if (digits > 2) {
        minutes = hours % 100;
        hours /= 100;
    }
    if (digits == 0 || digits > 4)
        return false;
    r->has_zone = true;
    r->zone_minutes = sign * (hours * 60 + minutes);
    return true;
}

static double finish(const Reader *r, int year, int month, int day) {
    int hour = r->clock[0], minute = r->clock[1], second = r->clock[2], millisecond = r->clock[3];
    if (r->half_day) {
        if (hour > 12)
            return NAN;
        hour = hour % 12 + 12 * (r->half_day - 1);
    }
    bool is_midnight = hour == 24 && minute == 0 && second == 0 && millisecond == 0;
    if (month < 1 || month > 12 || day < 1 || day > 31 || (hour > 23 && !is_midnight) ||
        minute > 59 || second > 59)
        return NAN;
    double time =
        calendar_join(&(DateFields){{year, month - 1, day, hour, minute, second, millisecond}});
    return calendar_clip(r->has_zone ? time - (double)r->zone_minutes * MS_PER_MINUTE
                                     : calendar_from_local(r->local_clock, time));
}

// sign HH [":"] mm
static bool read_standard_offset(Reader *r) {
    int sign = read_sign(r), hours, minutes;
    uint32_t digits = read_number(r, &hours);
    if (digits == 4) {
        minutes = hours % 100;
        hours /= 100;
    } else if (digits != 2 || !accept(r, ':') || read_number(r, &minutes) != 2) {
        return false;
    }
    r->has_zone = true;
    r->zone_minutes = sign * (hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

// HH ":" mm [ ":" ss [ "." s+ ] ] [ "Z" | offset ]
static bool read_standard_time(Reader *r) {
    int hour;
    if (read_number(r, &hour) != 2 || !read_clock(r, hour, 2))
        return false;
    r->has_zone = accept(r, 'Z') || accept(r, 'z');
    if (!r->has_zone && at_sign(r) && !read_standard_offset(r))
        return false;
    return peek(r) == END;
}

// ( YYYY | sign YYYYYY ) [ "-" MM [ "-" DD ] ] [ "T" time ]          #sec-date-time-string-format
// Returns whether the text is meant to be in this format, valid or not.
static bool parse_standard(Reader *r, double *time) {
    int sign = at_sign(r) ? read_sign(r) : 0, year, month = 1, day = 1;
    if (read_number(r, &year) != (sign ? 6 : 4))
        return false;
    if (accept(r, '-') &&
        (read_number(r, &month) != 2 || (accept(r, '-') && read_number(r, &day) != 2)))
        return false;
    bool has_time = accept(r, 'T') || accept(r, 't');
    if (!has_time && peek(r) != END)
        return false;
    r->has_zone = !has_time; // a date alone is in UTC
    bool is_valid = !(sign < 0 && year == 0) && (!has_time || read_standard_time(r));
    *time = is_valid ? finish(r, sign < 0 ? -year : year, month, day) : NAN;
    return true;
}

static void skip_comment(Reader *r) {
    for (uint32_t depth = 1; depth > 0 && peek(r) != END; r->at++)
        depth += (peek(r) == '(') - (peek(r) == ')');
}

static bool read_word(Reader *r) {
    static const struct {
        char name[4];
        int hours;
    } zones[] = {{"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},  {"edt", -4}, {"est", -5},
                 {"cdt", -5}, {"cst", -6}, {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};
    char word[4] = {0};
    uint32_t length = 0;
    for (; at_letter(r); r->at++, length++)
        if (length < 3)
            word[length] = (char)(peek(r) < 0x80 ? peek(r) | 0x20 : '?');

    for (int month = 0; month < 12; month++) {
        const char *name = calendar_month_names[month];
        if (word[0] == (name[0] | 0x20) && strcmp(word + 1, name + 1) == 0) {
            r->month = month + 1;
            return true;
        }
    }
    if (r->number_count + r->clock_count == 0) // the day of the week, or anything else
        return !at_digit(r);
    if (r->clock_count > 0 && (strcmp(word, "am") == 0 || strcmp(word, "pm") == 0)) {
        r->half_day = word[0] == 'a' ? 1 : 2;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(zones) && length <= 3; i++) {
        if (strcmp(word, zones[i].name) == 0) {
            r->has_zone = true;
            r->zone_minutes = zones[i].hours * 60;
            return true;
        }
    }
    return false;
}

static bool read_loose_number(Reader *r, bool negative) {
    int number;
    read_number(r, &number);
    if (peek(r) == ':')
        return read_clock(r, number, 0) && (!at_letter(r) || (peek(r) | 0x20) == 'z');
    if (r->number_count == COUNT_OF(r->numbers))
        return false;
    r->numbers[r->number_count++] = negative ? -number : number;
    return true;
}

// Whether a minus sign here starts a year before year 0, as `toString` writes one.
static bool at_negative_year(const Reader *r) {
    return peek(r) == '-' && r->month && r->number_count == 1 &&
           string_at(r->text, r->at - 1) == ' ' && r->at + 1 < r->text->length &&
           number_digit_value(string_at(r->text, r->at + 1)) < 10;
}

static bool read_loose_item(Reader *r) {
    if (at_digit(r))
        return read_loose_number(r, false);
    if (at_letter(r))
        return read_word(r);
    if (at_sign(r) && (r->clock_count > 0 || (r->has_zone && r->zone_minutes == 0)))
        return read_loose_offset(r);
    if (at_negative_year(r))
        return accept(r, '-') && read_loose_number(r, true);
    int character = string_at(r->text, r->at++);
    if (character == '(')
        skip_comment(r);
    return r->number_count == 0 || (character != ')' && character != '+');
}

static double parse_loose(Reader *r) {
    while (peek(r) != END)
        if (!read_loose_item(r))
            return NAN;
    if (r->number_count == 0)
        return NAN;
    // The year is first if it cannot be a day, and otherwise last. What is missing is 1.
    const int *n = r->numbers;
    bool year_leads = n[0] < 1 || n[0] > 31;
    int year = year_leads ? n[0] : n[r->month ? 1 : 2];
    const int *rest = n + year_leads;
    if (year >= 0 && year < 100)
        year += year < 50 ? 2000 : 1900;
    return r->month ? finish(r, year, r->month, rest[0]) : finish(r, year, rest[0], rest[1]);
}

double date_parse(Clock *clock, const String *text) {
    double time;
    if (parse_standard(&(Reader){text, clock}, &time))
        return time;
    return parse_loose(&(Reader){text, clock, .numbers = {1, 1, 1}});
}
