# Completion for warpbeat. Commands and options come from its help, so they are never out of date.
_warpbeat() {
    local current=${COMP_WORDS[COMP_CWORD]} choices=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --difficulty) choices="easy normal hard expert" ;;
    --recipe | recipe | switch) choices="hyperspace harvest assault keys events" ;;
    --view) choices="tunnel field spectrum show" ;;
    --caption) choices="always start none" ;;
    --size) choices="16:9 9:16 square" ;;
    --quality) choices="low high" ;;
    token) choices="create revoke list" ;;
    esac
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
    elif [[ $current == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}
complete -o default -F _warpbeat warpbeat
