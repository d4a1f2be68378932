#!/bin/sh
# embed.sh FILE...: prints C that defines PAGE_FILES (page.h). It names each file by its path
# below page/.
set -eu
echo '#include "tools/tprof/web/page.h"'
number=0
for file; do
    number=$((number + 1))
    # In a pipe, a failure of od would go unnoticed.
    bytes=$(od -An -v -tu1 "$file")
    echo "static const unsigned char file_${number}[] = {"
    printf '%s\n' "$bytes" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
done
echo 'const struct page_file PAGE_FILES[] = {'
number=0
for file; do
    number=$((number + 1))
    echo "    {\"${file##*/page/}\", file_$number, sizeof file_$number},"
done
echo '    {0}};'
