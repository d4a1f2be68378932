/* Exporting a wrapper only to those who mean the C library's function.
 *
 * A library may have a function or variable of its own named `select` or `signal`, which a plain
 * wrapper would replace. But the loader binds a symbol with a version that is not the default only
 * to references that ask for that version. dlsym does not find it, so this is not for a function
 * that another of our libraries wraps too. The library must be linked with
 * libtrace/record/versions.map. */
#ifndef TPROF_BASE_LIBC_VERSION_H
#define TPROF_BASE_LIBC_VERSION_H

/* Exports the function versioned_`alias` as `name`. `version` begins with @, or @@ as a default. */
#define EXPORT_VERSION(alias, name, version)                                                       \
    __asm__(".symver versioned_" #alias ", " #name version);

/* Exports versioned_`name`, for a function that has only the C library's first version. */
#if defined(__x86_64__)
#define EXPORT_FOR_LIBC(name) EXPORT_VERSION(name, name, "@GLIBC_2.2.5")
#elif defined(__aarch64__)
#define EXPORT_FOR_LIBC(name) EXPORT_VERSION(name, name, "@GLIBC_2.17")
#else
#define EXPORT_FOR_LIBC(name) __asm__(".globl " #name "\n.set " #name ", versioned_" #name);
#endif

#endif
