/* Writes the completion of tprof for bash. */
#include "tools/tprof/cli/help.h"
#include "tools/tprof/cli/options.h"

#include <string.h>

/* One branch of the completion's case statement. */
static void write_words(FILE *out, const struct command *command)
{
    struct option_list options = list_options(command);

    fprintf(out, "    %s)\n        words='", is_main(command) ? "*" : command->name);
    EACH (option, options)
        fprintf(out, "--%s ", option->name);
    fputs("'\n", out);
    EACH (option, options)
        if (option->value != NULL && strchr(option->value, '|') != NULL)
            fprintf(out, "        [[ $3 == --%s ]] && choices='%s'\n", option->name, option->value);
    fputs("        ;;\n", out);
    free(options.items);
}

void write_completion(FILE *out, const struct command *main)
{
    struct command_list commands = list_commands();

    fputs("# Completion for tprof in bash.\n_tprof() {\n    local words choices=\n"
          "    case ${COMP_WORDS[1]} in\n",
          out);
    EACH (command, commands)
        if (*command != main)
            write_words(out, *command);
    write_words(out, main);
    fputs("    esac\n    if [[ $choices ]]; then\n        words=${choices//|/ }\n"
          "    elif [[ $2 != -* ]]; then\n        words=\n        ((COMP_CWORD == 1)) && words='",
          out);
    EACH (command, commands)
        fprintf(out, "%s ", (*command)->name);
    fputs("'\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
          "complete -o default -F _tprof tprof\n",
          out);
    free(commands.items);
}
