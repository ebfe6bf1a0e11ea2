# shellcheck shell=bash
if [ -d ../../TEMPLATE ]; then
    # This is a copy in an ESPnet checkout, whose Python must have espnet_lombard installed.
    ESPNET_ROOT=${ESPNET_ROOT:-$(cd ../../.. && pwd)}
    # shellcheck disable=SC1091  # ESPnet's installer writes it.
    [ ! -f "${ESPNET_ROOT}/tools/activate_python.sh" ] || . "${ESPNET_ROOT}/tools/activate_python.sh"
fi
LOMBARD_ROOT=${LOMBARD_ROOT:-$(cd ../../.. && pwd)}
# An ESPnet checkout, or its source distribution as `make setup` unpacks it.
ESPNET_ROOT=${ESPNET_ROOT:-${LOMBARD_ROOT}/tools/espnet}

if [ ! -d "${ESPNET_ROOT}/egs2/TEMPLATE" ]; then
    echo "No ESPnet scripts in ${ESPNET_ROOT}: run 'make setup' in ${LOMBARD_ROOT}" >&2
    exit 1
fi

export PATH="${LOMBARD_ROOT}/.venv/bin:${ESPNET_ROOT}/egs2/TEMPLATE/asr1/utils:${PATH}"
export LC_ALL=C PYTHONUTF8=1
# Jobs are the unit of parallelism, and one thread makes results independent of --nj.
export OMP_NUM_THREADS=1
