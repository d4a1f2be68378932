/* With -finstrument-functions Clang takes the address of basic_string::_M_use_local_data, which
 * libstdc++ 12 always inlines and defines nowhere. These definitions let such a program link. */
#include <stddef.h>

#define LOCAL_DATA_OF(letter)                                                                      \
    "_ZNSt7__cxx1112basic_stringI" letter "St11char_traitsI" letter "ESaI" letter                  \
    "EE17_M_use_local_dataEv"

struct string {
    void *data;
    size_t length;
    char local_data[];
};

__attribute__((weak)) void *narrow_local_data(struct string *string) __asm__(LOCAL_DATA_OF("c"));
__attribute__((weak)) void *wide_local_data(struct string *string) __asm__(LOCAL_DATA_OF("w"));

void *narrow_local_data(struct string *string)
{
    return string->local_data;
}

void *wide_local_data(struct string *string)
{
    return string->local_data;
}
