/* The functions of libc that most often write to a program's buffers. The linker's --wrap sends its calls here. */

#define WROTE(to, size) touch(RECORD_STORE, CALLER, to, size)
#define WROTE_STRING(to) WROTE(to, strlen(to) + 1)

static size_t printed(int length, size_t room)
{
    if (length < 0) return 0;
    return (size_t)length < room ? length + 1 : room;
}

/* These have the arguments that are named, and then those of the format. */
#define PRINT(name, room, call, ...) \
    int __wrap_##name(char *to, ##__VA_ARGS__, const char *format, ...) \
    { \
        va_list list; \
        va_start(list, format); \
        int length = call; \
        va_end(list); \
        WROTE(to, printed(length, room)); \
        return length; \
    }
PRINT(sprintf, -1, vsprintf(to, format, list))
PRINT(snprintf, size, vsnprintf(to, size, format, list), size_t size)
PRINT(__sprintf_chk, room, __builtin___vsprintf_chk(to, flag, room, format, list), int flag, size_t room)
PRINT(__snprintf_chk, size, __builtin___vsnprintf_chk(to, size, flag, room, format, list),
      size_t size, int flag, size_t room)

char *__wrap_strcpy(char *to, const char *from)
{
    WROTE(to, strlen(from) + 1);
    return strcpy(to, from);
}

char *__wrap_strncpy(char *to, const char *from, size_t size)
{
    WROTE(to, size);
    return strncpy(to, from, size);
}

char *__wrap_strcat(char *to, const char *from)
{
    WROTE(to + strlen(to), strlen(from) + 1);
    return strcat(to, from);
}

char *__wrap_fgets(char *to, int size, FILE *file)
{
    char *line = fgets(to, size, file);
    if (line) WROTE_STRING(to);
    return line;
}

size_t __wrap_fread(void *to, size_t size, size_t n, FILE *file)
{
    size_t got = fread(to, size, n, file);
    WROTE(to, got * size);
    return got;
}

ssize_t __wrap_read(int fd, void *to, size_t size)
{
    ssize_t got = read(fd, to, size);
    if (got > 0) WROTE(to, got);
    return got;
}
