/* Linked into a compiled program, so that it is loaded once and forked for each run, before any code of its own.
   exec/resident.rs gives the protocol. It calls only `syscall`, since a solution may define a `read` or a `close`. */
#define _GNU_SOURCE
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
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

/* The judge's thread only waits meanwhile. Left on another core, each would spend a third of a small run being woken. */
static void move_to(unsigned core) {
    static unsigned current = -1;
    cpu_set_t cores = {{0}};
    CPU_SET(core, &cores);
    if (core != current) syscall(SYS_sched_setaffinity, 0, sizeof cores, &cores);
    current = core;
}

/* Waits for a request, and puts its words in place of `main`'s. Their count is fixed by now, so it must be the same. */
static int receive(long control, int count, char **arguments) {
    static char words[4096];
    unsigned head[2];
    if (syscall(SYS_read, control, head, sizeof head) != sizeof head) return 0;
    move_to(be32toh(head[0]));
    unsigned length = be32toh(head[1]);
    if (length > sizeof words || (length && syscall(SYS_read, control, words, length) != length)) return 0;
    int given = 1;
    for (unsigned at = 0; at < length; at++) {
        if (at && words[at - 1]) continue;
        if (given == count) return 0;
        arguments[given++] = words + at;
    }
    return given == count;
}

/* Only glibc gives a constructor these arguments. It returns at once in an ordinary run, and else only in a child. */
#ifdef __GLIBC__
__attribute__((constructor(101)))
#endif
static void serve(int count, char **arguments, char **environment) {
    while (*environment && !is_switch(*environment)) environment++;
    if (!*environment) return;
    is_served = 1;
#ifdef RUST
    /* Its runtime then sets up no stack for these. A fault still ends the run. */
    signal(SIGSEGV, SIG_IGN), signal(SIGBUS, SIG_IGN);
#endif
    long control = syscall(SYS_dup, 2);
    syscall(SYS_dup3, syscall(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY), 2, 0);
    for (int status = 0, peak = 0;;) {
        const char *word = status ? "fail" : "done";
        char reply[8] = {word[0], word[1], word[2], word[3], peak >> 24, peak >> 16, peak >> 8, peak};
        syscall(SYS_write, control, reply, sizeof reply);
        if (!receive(control, count, arguments)) syscall(SYS_exit_group, 0);
        long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
        if (child == 0) break;
        struct rusage usage;
        if (syscall(SYS_wait4, child, &status, 0, &usage) < 0) syscall(SYS_exit_group, 0);
        peak = usage.ru_maxrss;
    }
    syscall(SYS_close, control);
}
