#include "tools/tprof/web/run_plan.h"

#include "common/base/install.h"
#include "common/settings/settings.h"
#include "tools/tprof/web/typed_words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define MAX_NAME 40

uint32_t default_run_collectors(void)
{
    return ((1U << TPROF_FIRST_OPTIONAL_COLLECTOR) - 1) | 1U << TPROF_COLLECT_SAMPLES;
}

/* The value of --collect, to free, or NULL if none is needed. */
static char *collect_option(uint32_t collectors)
{
    char *list = NULL;

    for (int i = 0; i < TPROF_COLLECTORS; i++) {
        if (((collectors ^ default_run_collectors()) >> i & 1) == 0)
            continue;

        char *longer = xasprintf("%s%s%s%s", list ?: "", list != NULL ? "," : "",
                                 collectors >> i & 1 ? "" : "-", collector_table[i].name);

        free(list);
        list = longer;
    }
    /* Any option takes the place of the variable, which must not overrule the form. */
    if (list == NULL && getenv("TPROF_COLLECT") != NULL)
        list = xstrdup(collector_table[TPROF_COLLECT_FUNCTIONS].name);
    return list;
}

static char *read_words(struct words *words, char *text, const char *field)
{
    const char *problem = split_typed_words(words, text);

    if (problem != NULL)
        return xasprintf("The %s %s.", field, problem);

    const char *first = words->list.count > 0 ? words->list.items[0] : "-";

    if (*first == '\0')
        return xasprintf("The %s's name is empty.", field);
    if (first[strspn(first, NAME_LETTERS)] == '=')
        return xasprintf("To set a variable, begin the %s with env, as in: env %s", field, first);
    return NULL;
}

static char *find_folder(char **found, const char *typed)
{
    struct stat status;

    *found = realpath(*typed != '\0' ? typed : ".", NULL);
    if (*found != NULL && stat(*found, &status) == 0 && !S_ISDIR(status.st_mode))
        errno = ENOTDIR;
    else if (*found != NULL && access(*found, X_OK) == 0)
        return NULL;
    return xasprintf("The folder %s cannot be used: %s.%s", typed, strerror(errno),
                     strpbrk(typed, "~$\"'") != NULL
                         ? " Give its plain path, without ~, variables or quotes."
                         : "");
}

/* The first of PROGRAM-1, PROGRAM-2 and so on that is free. */
static char *name_result(char **path, const char *results, const char *program)
{
    char *folder = realpath(results, NULL);
    const char *name = basename(program) + strspn(basename(program), ".-");
    size_t length = strspn(name, NAME_LETTERS ".-+");
    struct stat status;
    unsigned number = 0;

    if (folder == NULL || access(folder, W_OK) != 0) {
        free(folder);
        return xasprintf("No result can be written into %s: %s.", results, strerror(errno));
    }
    if (length == 0)
        length = strlen(name = "run");
    do {
        free(*path);
        *path = xasprintf("%s/%.*s-%u", folder, (int)(length < MAX_NAME ? length : MAX_NAME), name,
                          ++number);
    } while (lstat(*path, &status) == 0);
    free(folder);
    return NULL;
}

static char *shell_line(const char *folder, const struct words *command)
{
    struct words change = {0};
    char *line = NULL;
    size_t size;
    FILE *out = open_memstream(&line, &size);

    if (out == NULL)
        return xstrdup("");
    words_add(&change, "cd");
    words_add(&change, folder);
    words_print(&change, out);
    /* words_print ends each command with a newline. */
    fseek(out, -1, SEEK_CUR);
    fputs(" && ", out);
    words_print(command, out);
    fclose(out);
    line[size - 1] = '\0';
    free(change.list.items);
    return line;
}

/* `command` has the launcher's words. */
static void complete(struct run_plan *plan, struct words *command, const struct words *program,
                     uint32_t collectors)
{
    char *tracerun = install_program_path("tracerun"), *collect = collect_option(collectors);

    words_add(command, tracerun);
    words_add(command, "--no-shell");
    if (collect != NULL) {
        words_add(command, "-c");
        words_add(command, collect);
    }
    words_add(command, "-o");
    words_add(command, plan->result);
    words_add(command, "--");
    words_append(command, program);
    plan->line = shell_line(plan->folder, command);
    plan->arguments = xcalloc(command->list.count + 1, sizeof *plan->arguments);
    for (size_t i = 0; i < command->list.count; i++)
        plan->arguments[i] = xstrdup(command->list.items[i]);
    free(collect);
    free(tracerun);
}

char *run_plan_make(struct run_plan *plan, const struct run_form *form, const char *results)
{
    char *launcher_text = xstrdup(form->launcher), *program_text = xstrdup(form->program);
    struct words command = {0}, program = {0};
    char *problem = read_words(&command, launcher_text, "launcher")
                        ?: read_words(&program, program_text, "program");

    *plan = (struct run_plan){0};
    if (problem == NULL && program.list.count == 0)
        problem = xstrdup("Name the program to run.");
    if (problem == NULL)
        problem = find_folder(&plan->folder, form->folder)
                      ?: name_result(&plan->result, results, program.list.items[0]);
    if (problem == NULL)
        complete(plan, &command, &program, form->collectors);
    free(program.list.items);
    free(command.list.items);
    free(program_text);
    free(launcher_text);
    return problem;
}

void run_plan_free(struct run_plan *plan)
{
    for (char **argument = plan->arguments; argument != NULL && *argument != NULL; argument++)
        free(*argument);
    free(plan->arguments);
    free(plan->folder);
    free(plan->result);
    free(plan->line);
    *plan = (struct run_plan){0};
}
