/* Linked into a compiled program, so that it is loaded once and forked for each run, before any code of its own.
   exec/resident.rs gives the protocol. It calls only `syscall`, since a solution may define a `read` or a `close`. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_served;

#ifdef RUST
/* Rust's runtime reads /proc/self/maps through this, only to name a stack overflow. A fresh process repeats any crash. */
int __real_pthread_getattr_np(unsigned long, void *);
int __wrap_pthread_getattr_np(unsigned long thread, void *attributes) {
    return is_served ? ENOSYS : __real_pthread_getattr_np(thread, attributes);
}
#endif

static int is_switch(const char *variable) {
    const char *wanted = "JUDGE_SERVER=1";
    while (*wanted && *wanted == *variable) wanted++, variable++;
    return *wanted == *variable;
}

/* Only glibc gives a constructor these arguments. It returns at once in an ordinary run, and else only in a child. */
#ifdef __GLIBC__
__attribute__((constructor(101)))
#endif
static void serve(int count, char **arguments, char **environment) {
    (void)count, (void)arguments;
    while (*environment && !is_switch(*environment)) environment++;
    if (!*environment) return;
    is_served = 1;
    long control = syscall(SYS_dup, 2);
    syscall(SYS_dup3, syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY), 2, 0);
    for (int status = 0, peak = 0;;) {
        const char *word = status ? "fail" : "done";
        char reply[8] = {word[0], word[1], word[2], word[3], peak >> 24, peak >> 16, peak >> 8, peak};
        unsigned length;
        syscall(SYS_write, control, reply, sizeof reply);
        /* The arguments of `main` are fixed by now, so a run with any is left to a fresh process. */
        if (syscall(SYS_read, control, &length, 4) != 4 || length) syscall(SYS_exit_group, 0);
        long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
        if (child == 0) break;
        struct rusage usage;
        if (syscall(SYS_wait4, child, &status, 0, &usage) < 0) syscall(SYS_exit_group, 0);
        peak = usage.ru_maxrss;
    }
    syscall(SYS_close, control);
}
