/* Loads the plug-ins of plugins.sh. Its argument names the story. */
#include <dlfcn.h>
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

volatile int plugin_is_loading;

static void touch(size_t pages)
{
    size_t size = pages * (size_t)getpagesize();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += (size_t)getpagesize())
        ((volatile char *)memory)[at] = 1;
}

static int call(void *plugin, const char *name)
{
    int (*function)(void);

    *(void **)&function = dlsym(plugin, name);
    return function();
}

static void *load(void *path)
{
    return dlopen(path, RTLD_NOW | RTLD_DEEPBIND);
}

/* The counters still signal after the unload, and the thread's exit still looks for destructors. */
static void *unload_while_counting(void *unused)
{
    void *plugin = load("./first.so");

    printf("%d ", call(plugin, "plugin_start"));
    dlclose(plugin);
    printf("%s\n", dlopen("./first.so", RTLD_NOW | RTLD_NOLOAD) ? "kept" : "unloaded");
    touch(3000);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t thread;

    alarm(60);
    if (argc > 1 && strcmp(argv[1], "unload") == 0) {
        pthread_create(&thread, NULL, unload_while_counting, NULL);
        pthread_join(thread, NULL);
        return fork() < 0;
    }
    if (argc > 1 && strcmp(argv[1], "copies") == 0) {
        void *first = load("./first.so"), *second = load("./second.so");

        if (call(first, "plugin_start") || call(second, "plugin_start"))
            return 1;
        touch(5100);
        printf("%d %d\n", call(first, "plugin_stop"), call(second, "plugin_stop"));
        return 0;
    }
    PAPI_library_init(PAPI_VER_CURRENT);
    pthread_create(&thread, NULL, load, "./slow.so");
    while (!plugin_is_loading)
        usleep(1000);
    printf("%d\n", PAPI_query_named_event("nvml:::device_0:power"));
    return pthread_join(thread, NULL);
}
