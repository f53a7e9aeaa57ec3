#!/bin/sh
# Written by `commitwright hook install`; `commitwright hook uninstall` removes it.
case "${2:-}" in
"" | template)
  if note=$(PYTHON -P -m commitwright hook run "$1" 2>&1); then
    [ -z "$note" ] || printf '%s\n' "$note" | tail -n 1 >&2
  else
    echo "commitwright: no message suggested: it could not start. Install it again, or delete $0" >&2
  fi
  ;;
esac
earlier="$(dirname "$0")/prepare-commit-msg.before-commitwright"
[ -x "$earlier" ] || exit 0
. "$earlier"
