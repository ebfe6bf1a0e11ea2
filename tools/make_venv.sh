#!/usr/bin/env bash
# Create .venv for .python-version, and install the locked dependencies and this package.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cat .python-version)

is_expected_version() {
    [[ $("$1" --version 2> /dev/null) == "Python ${version}."* ]]
}

find_python() {
    local python
    for python in "python${version}" python3 "${PYENV_ROOT:-${HOME}/.pyenv}/versions/${version}"*/bin/python; do
        if is_expected_version "${python}"; then
            echo "${python}"
            return
        fi
    done
    return 1
}

if [ ! -x .venv/bin/pip ] || ! is_expected_version .venv/bin/python; then
    if python=$(find_python); then
        "${python}" -m venv --clear .venv
    elif command -v uv > /dev/null; then
        uv venv --clear --seed --python "${version}" .venv
    else
        echo "Python ${version} is missing. With uv, make fetches it: pipx install uv" >&2
        exit 1
    fi
fi
.venv/bin/pip install --quiet uv
# uv compiles no bytecode by default, and each job of the recipe would compile it again.
.venv/bin/uv pip install --python .venv --quiet --compile-bytecode -r requirements.lock
.venv/bin/uv pip install --python .venv --quiet --no-deps --editable .
