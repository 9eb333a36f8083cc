// Uses memory in several processes, as its input says: HOW MIB
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t size;

static void touch(void) {
    volatile char *memory = malloc(size);
    for (size_t at = 0; at < size; at += 4096) memory[at] = 1;
}

static void *touch_and_stay(void *unused) {
    touch();
    for (;;) pause();
}

int main(void) {
    char how[20];
    if (scanf("%19s %zu", how, &size) != 2) return 1;
    size <<= 20;
    if (!strcmp(how, "thread")) {
        pthread_t thread;
        pthread_create(&thread, 0, touch_and_stay, 0);
        pthread_exit(0);
    }
    int is_shared = !strcmp(how, "shared") || !strcmp(how, "vfork");
    if (is_shared) touch();
    for (int child = 0; child < 3; child++) {
        if (!strcmp(how, "vfork") ? vfork() : fork()) continue;
        if (is_shared) usleep(100000), _exit(0);
        if (!strcmp(how, "orphans") && (setsid(), fork())) _exit(0);
        touch_and_stay(0);
    }
    while (wait(0) > 0) {}
    if (!is_shared) pause();
    puts("ok");
}
