/* Stands in for the C library's tmpfile, which insists on /tmp. A program may write only in TMPDIR. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif
int mkstemp(char *);
FILE *fdopen(int, const char *);

__attribute__((weak)) FILE *tmpfile(void) {
    char path[4096];
    const char *folder = getenv("TMPDIR");
    int descriptor;
    sprintf(path, "%.4000s/tmpfile-XXXXXX", folder ? folder : "/tmp");
    descriptor = mkstemp(path);
    if (descriptor < 0) return NULL;
    unlink(path);
    return fdopen(descriptor, "w+");
}
#ifdef __cplusplus
}
#endif
