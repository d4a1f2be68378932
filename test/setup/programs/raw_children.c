/* Starts children with _Fork and an empty environment, while a thread keeps the recorder's lock
 * busy. It fails if a child hangs. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile pid_t child;

static void *rename_for_ever(void *unused)
{
    for (;;)
        pthread_setname_np(pthread_self(), "busy");
    return unused;
}

static void give_up(int number)
{
    kill(child, SIGKILL);
    _exit(number);
}

int main(void)
{
    pthread_t thread;

    signal(SIGALRM, give_up);
    alarm(60);
    pthread_create(&thread, NULL, rename_for_ever, NULL);
    for (int i = 0; i < 100; i++) {
        pid_t made = _Fork();

        if (made == 0)
            _exit(execve("/bin/true", (char *[]){"true", NULL}, (char *[]){NULL}));
        child = made;
        waitpid(made, NULL, 0);
    }
    return 0;
}
