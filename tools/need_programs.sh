#!/usr/bin/env bash
# Install those of the named programs that are missing, or print the command to do so.
set -euo pipefail

missing=()
for program in "$@"; do
    command -v "${program}" > /dev/null || missing+=("${program}")
done
[ ${#missing[@]} -gt 0 ] || exit 0

if command -v apt-get > /dev/null; then
    install="apt-get update -qq && apt-get install -y -qq ${missing[*]}"
elif command -v dnf > /dev/null; then
    install="dnf install -y ${missing[*]/g++/gcc-c++}"
elif command -v brew > /dev/null; then
    exec brew install "${missing[@]}"
else
    echo "Install ${missing[*]} with your package manager, then run make again." >&2
    exit 1
fi

echo "Installing ${missing[*]}"
if [ "$(id -u)" -eq 0 ]; then
    sh -c "${install}" > /dev/null
elif sudo -n true 2> /dev/null; then
    sudo sh -c "${install}" > /dev/null
else
    echo "That needs root. Run this, then make again: sudo sh -c '${install}'" >&2
    exit 1
fi
