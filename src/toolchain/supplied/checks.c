/* Stands in for libubsan, which MinGW lacks. Each check says where it failed, in the library's words. */
#include <stdio.h>
#include <stdlib.h>

/* The data of every check starts with this. */
struct Place {
    const char *file;
    unsigned line, column;
};

#define TEXT(words) #words
#define EXPANDED(words) TEXT(words)
/* The compiler has declared these names itself, with other arguments, so they are given as labels. */
#define HANDLER(name, message)                                                                     \
    void judge_##name(struct Place *) __asm__(EXPANDED(__USER_LABEL_PREFIX__) "__ubsan_handle_" #name); \
    void judge_##name(struct Place *at) {                                                          \
        fprintf(stderr, "%s:%u:%u: runtime error: %s\n", at->file, at->line, at->column, message); \
        exit(1);                                                                                   \
    }

HANDLER(add_overflow_abort, "signed integer overflow")
HANDLER(sub_overflow_abort, "signed integer overflow")
HANDLER(mul_overflow_abort, "signed integer overflow")
HANDLER(negate_overflow_abort, "signed integer overflow")
HANDLER(divrem_overflow_abort, "division by zero")
HANDLER(shift_out_of_bounds_abort, "shift exponent or value out of range")
HANDLER(out_of_bounds_abort, "index out of bounds for type")
HANDLER(missing_return, "reached the end of a function without returning a value")
