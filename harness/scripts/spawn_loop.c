/* The floor for running cases: two threads that start a program on each input and wait for it.
 * Nothing is limited, measured or compared. Usage: spawn_loop PROGRAM INPUT... */
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char **environ;
static char **arguments;
static int count;
static atomic_int next = 2;

static void *work(void *unused) {
    for (int index; (index = next++) < count;) {
        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, 0, arguments[index], O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&streams, 1, "/dev/null", O_WRONLY, 0);
        char *argv[] = {arguments[1], NULL};
        pid_t pid;
        int status;
        if (posix_spawn(&pid, argv[0], &streams, NULL, argv, environ)) exit(1);
        if (waitpid(pid, &status, 0) < 0 || status) exit(1);
        posix_spawn_file_actions_destroy(&streams);
    }
    return unused;
}

int main(int argc, char **argv) {
    count = argc;
    arguments = argv;
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    work(NULL);
    return pthread_join(other, NULL);
}
