#!/usr/bin/env bash
# ESPnet's pbs.pl, for any server. The original accepts only job ids that end in .pbsserver.
set -euo pipefail
script=$(< "$(command -v pbs.pl)")
exec perl -e "${script/'/(\d+.+\.pbsserver)/'/'/^(\d+(?:\[\])?(?:\.[\w.-]+)?)\s*$/'}" -- "$@"
