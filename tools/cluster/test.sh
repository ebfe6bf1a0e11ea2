#!/usr/bin/env bash
# Run test/cluster on real Slurm, with two nodes, and SGE.
#
# FOR DISPOSABLE MACHINES ONLY (Debian, as root): it installs both schedulers and rewrites
# their configuration. They run in separate network, mount and PID namespaces, so they
# listen only on loopback and terminate with the tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

packages=(iproute2 munge slurm-wlm gridengine-master gridengine-exec gridengine-client)
export DEBIAN_FRONTEND=noninteractive

if [ "${1:-}" != --inside ]; then
    echo "This installs and reconfigures Slurm and SGE. It is for disposable machines." >&2
    if [ "$(id -u)" -ne 0 ]; then
        echo "$0: it needs root" >&2
        exit 1
    fi
    if pidof -q slurmctld slurmd sge_qmaster sge_execd; then
        echo "$0: this machine already runs a scheduler, so it is not disposable" >&2
        exit 1
    fi
    # Only downloads here: installing would start daemons on every address.
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends --download-only "${packages[@]}" > /dev/null
    .venv/bin/python -m espnet_lombard.bin.stage fetch_whisper --source openai/whisper-tiny \
        --output_dir build/judge
    exec unshare --net --pid --fork --kill-child --mount-proc "$0" --inside "$@"
fi
shift

debconf-set-selections << EOF
gridengine-common shared/gridengineconfig boolean true
gridengine-common shared/gridenginecell string default
gridengine-common shared/gridenginemaster string $(hostname)
EOF
# systemd would start the services outside the namespaces.
SYSTEMD_OFFLINE=1 RUNLEVEL=1 apt-get install -y -qq --no-install-recommends --no-download \
    "${packages[@]}" > /dev/null

ip link set lo up
ip address add 127.0.0.2/8 dev lo  # Without a second address, name resolution fails.
temp_dir=$(mktemp -d)
chmod 755 "${temp_dir}"
trap 'rm -rf "${temp_dir}"' EXIT
export SLURM_CONF=/etc/slurm/slurm.conf SGE_ROOT=/var/lib/gridengine SGE_CELL=default
tools/cluster/start_slurm.sh "${temp_dir}"
tools/cluster/start_sge.sh "${temp_dir}"
HF_HUB_OFFLINE=1 .venv/bin/pytest test/cluster "$@"
