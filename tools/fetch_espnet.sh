#!/usr/bin/env bash
# ESPnet's wheel has no recipe files. Unpack the job scripts, and a tiny corpus for the
# tests, from the source distribution of the locked version.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(sed -n 's/^espnet==//p' requirements.lock)
temp_dir=$(mktemp -d)
trap 'rm -rf "${temp_dir}"' EXIT
# ESPnet declares 3.13 as its maximum Python version.
.venv/bin/pip download --quiet --no-deps --no-binary espnet --ignore-requires-python \
    --dest "${temp_dir}" "espnet==${version}"
rm -rf tools/espnet
mkdir tools/espnet
tar -xzf "${temp_dir}"/espnet-*.tar.gz -C tools/espnet --strip-components 1 \
    "espnet-${version}"/egs2/{TEMPLATE,mini_an4}
