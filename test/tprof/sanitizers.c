/* Makes the sanitizers end tprof with a status that tprof itself never uses. */
#define VISIBLE __attribute__((visibility("default")))

VISIBLE const char *__asan_default_options(void)
{
    return "exitcode=99:allocator_may_return_null=1:print_suppressions=0";
}

VISIBLE const char *__ubsan_default_options(void)
{
    return "exitcode=99";
}

/* The OTF2 library leaks an archive that it fails to open. */
VISIBLE const char *__lsan_default_suppressions(void)
{
    return "leak:otf2_archive_open\nleak:otf2_file_posix_open\n";
}
