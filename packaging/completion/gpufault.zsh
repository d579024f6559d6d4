#compdef gpufault
# Zsh completion for gpufault. Names come from the program itself, so they never go stale.

local program=${(Q)words[1]} command=$words[2] option=$words[CURRENT-1] dashes=${words[(i)--]}
local -a names

if (( dashes < CURRENT )); then
  shift $dashes words
  (( CURRENT -= dashes ))
  _normal
  return
fi
if [[ $PREFIX == --*=* ]]; then
  option=${PREFIX%%=*}
  compset -P 1 '*='
fi

if (( CURRENT == 2 )); then
  names=(${(f)"$($program --help | sed -n '/^Commands:/,/^$/s/^  //p')"})
elif [[ $PREFIX == -* ]]; then
  names=(${(f)"$($program $command --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')"})
elif [[ $option == --gpu || $option == --versus || $command == show ]]; then
  names=(${(f)"$($program list gpus; $program list edge)"})
elif [[ $option == --fault || $command == inject ]]; then
  names=(${(f)"$($program list faults; [[ -z $PREFIX ]] || $program list functions)"})
elif [[ $option == --functions ]]; then
  names=(${(f)"$($program list functions)"})
elif [[ $option == --depth ]]; then
  names=(1 2)
elif [[ $option == --platform ]]; then
  names=(native container wsl2)
elif [[ $option == --arch ]]; then
  names=(aarch64 x86_64)
elif [[ $option == --allow ]]; then
  names=(unfired-rule real-runtime pending-error skipped-kernel not-modelled)
elif [[ $option == --deny ]]; then
  names=(skipped-kernel not-modelled)
elif [[ $command == list ]]; then
  names=(gpus edge products faults functions libraries)
fi

(( $#names )) && compset -P '*[,+]'
compadd -- ${names%% *} || _files
