# shellcheck shell=bash
# Completes cuatlas. Commands and options are read from its --help, so they are always those of the installed release.

_cuatlas() {
    local program=$1 word=$2 previous=$3 commands command=() help choices=""
    commands=$("$program" --help | sed -n 's/^.* cuatlas \([a-z][a-z-]*\) .*/\1/p')
    if [ "$COMP_CWORD" -gt 1 ] && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
        command=("${COMP_WORDS[1]}")
    fi
    help=$("$program" "${command[@]}" --help)

    if [ "$previous" = --format ]; then
        choices=$(grep -e '^  --format' <<<"$help" | grep -owE 'text|json|csv|html|markdown|png|svg|sarif')
    elif [ "$previous" = --arch ]; then
        choices=$(nvcc --list-gpu-code 2>/dev/null)
    elif [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-., \)\?\(--[a-z][a-z-]*\).*/\2/p' <<<"$help")
    elif [ "$COMP_CWORD" -eq 1 ]; then
        choices=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _cuatlas cuatlas
