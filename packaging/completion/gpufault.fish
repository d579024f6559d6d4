# Fish completion for gpufault. Names come from the program itself, so they never go stale.

function __gpufault_list
    gpufault list $argv | string replace -r ' +' \t
end

function __gpufault_options
    gpufault (commandline -opc)[2] --help 2>/dev/null |
        string replace -rf '^  (?:-., )?(--[a-z-]+)\S* *' '$1\t'
end

complete -c gpufault -n __fish_use_subcommand -f \
    -a '(gpufault --help | sed -n "/^Commands:/,/^\$/s/^  //p" | string replace -r " +" \t)'
complete -c gpufault -n 'not __fish_use_subcommand; and string match -q -- "-*" (commandline -ct)' \
    -a '(__gpufault_options)'
complete -c gpufault -n '__fish_seen_subcommand_from list' -f \
    -a 'gpus edge products faults functions libraries'
complete -c gpufault -n '__fish_seen_subcommand_from show' -a '(__gpufault_list gpus; __gpufault_list edge)'
complete -c gpufault -n '__fish_seen_subcommand_from inject' -f -a '(__gpufault_list faults)'

set -l takes_machine '__fish_seen_subcommand_from run matrix sweep explain'
complete -c gpufault -n $takes_machine -l gpu -r -a '(__gpufault_list gpus; __gpufault_list edge)'
complete -c gpufault -n $takes_machine -l fault -x -a '(__gpufault_list faults)'
complete -c gpufault -n $takes_machine -l platform -x -a 'native container wsl2'
complete -c gpufault -n $takes_machine -l arch -x -a 'aarch64 x86_64'
complete -c gpufault -n '__fish_seen_subcommand_from explain' -l versus -r \
    -a '(__gpufault_list gpus; __gpufault_list edge)'
complete -c gpufault -n '__fish_seen_subcommand_from sweep' -l functions -x \
    -a '(__gpufault_list functions)'
complete -c gpufault -n '__fish_seen_subcommand_from sweep test' -l depth -x -a '1 2'
complete -c gpufault -n '__fish_seen_subcommand_from matrix sweep test' -l baseline -x \
    -a '(__fish_complete_directories)'
complete -c gpufault -n "$takes_machine test" -l allow -x \
    -a 'unfired-rule real-runtime pending-error skipped-kernel not-modelled'
complete -c gpufault -n "$takes_machine test" -l deny -x -a 'skipped-kernel not-modelled'
