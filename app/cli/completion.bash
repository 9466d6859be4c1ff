# Bash completion for goodfit and goodfit-cli. Flags and their values are read from the help, so
# they are always those of the installed program.
# shellcheck shell=bash

_goodfit_offer() {
  mapfile -t COMPREPLY < <(compgen "$@")
}

_goodfit_cli() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help choices
  help=$(LC_ALL=C "$1" --help-all 2>/dev/null)
  COMPREPLY=()

  # Bash splits words at "=", which follows a flag or a kind of plot.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $previous in
    --only)
      choices=$(sed -n '/^Sections:/{n;p}' <<<"$help")
      _goodfit_offer -P "${current%"${current##*,}"}" -W "$choices" -- "${current##*,}"
      return
      ;;
    --plot)
      choices=$(sed -n '/^Kinds of plot:/{n;p}' <<<"$help")
      compopt -o nospace 2>/dev/null
      _goodfit_offer -S = -W "$choices" -- "$current"
      return
      ;;
    --*)
      choices=$(grep -F -- "  $previous=" <<<"$help" | sed -nE 's/^[^=]*=([a-z0-9|-]+\|[a-z0-9-]+) .*/\1/p')
      if [[ -n $choices ]]; then
        _goodfit_offer -W "${choices//|/ }" -- "$current"
        return
      fi
      ;;
  esac

  if [[ $current == -* ]]; then
    _goodfit_offer -W "$(grep -oE '^  (-h, )?--[a-z-]+' <<<"$help" | sed 's/-h,//')" -- "$current"
  elif ((COMP_CWORD == 1)); then
    _goodfit_offer -W 'describe fit' -- "$current"
  fi
}

# Where nothing is offered, Bash completes the names of files.
complete -o default -F _goodfit_cli goodfit-cli
complete -o default -W '--help --version' goodfit
