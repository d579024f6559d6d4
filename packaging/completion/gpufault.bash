# Bash completion for gpufault. Names come from the program itself, so they never go stale.

_gpufault()
{
    local program=$1 line=${COMP_LINE:0:COMP_POINT} words=() i
    # Bash would split words at the ':' and '=' of rules and machines.
    read -ra words <<<"$line"
    [[ $line != *' ' ]] || words+=('')
    local command=${words[1]} word=${words[-1]} option=${words[-2]} names=
    [[ $word != --*=* ]] || option=${word%%=*} word=${word#*=}

    for ((i = 2; i < ${#words[@]} - 1; i++)); do
        [[ ${words[i]} == -- ]] || continue
        ((i < ${#words[@]} - 2)) || mapfile -t COMPREPLY < <(compgen -c -- "$word")
        return
    done

    if ((${#words[@]} == 2)); then
        names="$("$program" --help | sed -n '/^Commands:/,/^$/s/^  //p')"$'\n--help\n--version'
    elif [[ $word == -* ]]; then
        names=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ $option == --gpu || $option == --versus || $command == show ]]; then
        names=$("$program" list gpus && "$program" list edge)
    elif [[ $option == --fault || $command == inject ]]; then
        names=$("$program" list faults && [[ $word ]] && "$program" list functions)
    elif [[ $option == --functions ]]; then
        names=$("$program" list functions)
    elif [[ $option == --depth ]]; then
        names=$'1\n2'
    elif [[ $option == --platform ]]; then
        names=$'native\ncontainer\nwsl2'
    elif [[ $option == --arch ]]; then
        names=$'aarch64\nx86_64'
    elif [[ $option == --allow ]]; then
        names=$'unfired-rule\nreal-runtime\npending-error\nskipped-kernel\nnot-modelled'
    elif [[ $option == --deny ]]; then
        names=$'skipped-kernel\nnot-modelled'
    elif [[ $command == list ]]; then
        names=$'gpus\nedge\nproducts\nfaults\nfunctions\nlibraries'
    fi

    # In a list such as thor,h100+t4, the last name is the one being typed.
    local last=${word##*[,+]}
    [[ $last != *[:=]* ]] || return 0
    mapfile -t COMPREPLY < <(compgen -P "${2%"$last"}" -W "$(cut -d' ' -f1 <<<"$names")" -- "$last")
}

complete -o default -F _gpufault gpufault
