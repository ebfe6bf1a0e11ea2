# shellcheck shell=bash
# The job scheduler: local, slurm, sge or pbs. docs/clusters.md has the other settings.
cmd_backend=local

case "${cmd_backend}" in
    local) launcher=run.pl ;;
    slurm) launcher="slurm.pl --config conf/slurm.conf" ;;
    sge) launcher="queue.pl --config conf/queue.conf" ;;
    pbs) launcher="local/pbs.sh --config conf/pbs.conf" ;;
    *) echo "cmd.sh: unknown cmd_backend '${cmd_backend}'" >&2; exit 1 ;;
esac

export train_cmd=${launcher}   # Data stages.
export cuda_cmd=${launcher}    # Training, and inference with --gpu_inference true.
export decode_cmd=${launcher}  # Inference on CPUs.
