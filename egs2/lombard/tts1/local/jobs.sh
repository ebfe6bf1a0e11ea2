# shellcheck shell=bash disable=SC2154  # run.sh sets the options.
# How run.sh starts its steps. Job scripts parse their arguments again, so users' text
# and paths reach jobs in files, never as arguments.

stage_module=espnet_lombard.bin.stage
job_command=(env HF_HUB_OFFLINE=1 python -m "${stage_module}")

log() { echo "$(date '+%Y-%m-%dT%H:%M:%S') $*"; }

# is_stage_skipped NUMBER: whether a --skip option covers that stage.
is_stage_skipped() {
    case $1 in
        [1-7]) "${skip_data_prep}" ;;
        13) "${skip_eval}" ;;
        14) "${skip_eval}" || "${skip_scoring}" ;;
        15) "${skip_packing}" ;;
        *) "${skip_train}" ;;
    esac
}

# includes_stages FIRST LAST: whether any of these stages is to run.
includes_stages() {
    local number
    for ((number = $1 > stage ? $1 : stage; number <= $2 && number <= stop_stage; number++)); do
        is_stage_skipped "${number}" || return 0
    done
    return 1
}

# begin_stage NUMBER TITLE: whether that stage is to run.
begin_stage() { includes_stages "$1" "$1" && log "Stage $1: $2"; }

# validate_job_arguments OPTION...: reject values that a job script would misparse.
validate_job_arguments() {
    local option
    for option in "$@"; do
        if [[ ! ${!option} =~ ^[[:alnum:]_./+@=-]*$ || ${!option} == *JOB* ]]; then
            echo "$0: --${option} may hold only letters, digits and _./+@=-, and not JOB" >&2
            exit 2
        fi
    done
}

# run_local_step NAME OPTIONS...: run on the login node, which has network access.
run_local_step() { python -m "${stage_module}" "$@"; }

# report_failure LOG: print the end of a failed job's log.
report_failure() {
    [ ! -f "$1" ] || tail -n 25 "$1" >&2
    echo "$0: a job failed or was cancelled; its log is $1" >&2
}

# check_done_files PREFIX...: a scheduler can report success for a failed job, so each
# job writes PREFIX.done beside PREFIX.log.
check_done_files() {
    local prefix status=0
    for prefix in "$@"; do
        [ -f "${prefix}.done" ] || { report_failure "${prefix}.log"; status=1; }
    done
    [ "${status}" -eq 0 ] || exit 1
}

# submit_job CMD NAME OPTIONS...: run a step as one job.
submit_job() {
    local launcher=$1 prefix=${expdir}/log/$2
    shift
    rm -f "${prefix}".{log,done}
    ${launcher} "${prefix}.log" "${job_command[@]}" "$@" --done_file "${prefix}.done" || true
    check_done_files "${prefix}"
}

# submit_array_job CMD JOBS LABEL NAME OPTIONS...: run a step as an array job, then gather.
submit_array_job() {
    local launcher=$1 count=$2 prefix=${expdir}/log/$4.$3 numbers
    shift 3
    rm -f "${prefix}".*.{log,done}
    ${launcher} JOB=1:"${count}" "${prefix}.JOB.log" \
        "${job_command[@]}" "$@" --job "JOB/${count}" --done_file "${prefix}.JOB.done" || true
    mapfile -t numbers < <(seq "${count}")
    check_done_files "${numbers[@]/#/${prefix}.}"
    run_local_step "$@"
}

# request_threads DEVICE CONFIG [PROCESSES]: print the option for a training's CPUs.
request_threads() {
    # SGE multiplies a GPU request by the number of slots.
    [ "${cmd_backend}" != sge ] || [ "$1" = cpu ] || return 0
    local worker_count process_count=${3:-1}
    worker_count=$(sed -n 's/^num_workers: *\([0-9]*\).*/\1/p' "$2")
    local count=$((process_count > train_threads ? process_count : train_threads))
    echo "--num_threads $((count + process_count * ${worker_count:-0}))"
}

# launch_training PROGRAM DIRECTORY: run ESPnet's trainer on its train.yaml.
launch_training() {
    local launcher=${cuda_cmd} training_device=cpu
    [ "${ngpu}" -eq 0 ] || training_device=cuda
    # Over several nodes, ESPnet's launcher asks for the threads itself.
    if [ "${num_nodes}" -eq 1 ]; then
        launcher+=" $(request_threads "${training_device}" "$2/train.yaml" $((ngpu ? ngpu : 1)))"
    fi
    log "Training; the log is $2/train.log"
    python -m espnet2.bin.launch --cmd "${launcher}" --log "$2/train.log" \
        --ngpu "${ngpu}" --num_nodes "${num_nodes}" --init_file_prefix "$2/.dist_init_" -- \
        env OMP_NUM_THREADS="${train_threads}" python -m "espnet_lombard.bin.$1" \
        --config "$2/train.yaml" 2> "$2/launch.log" || {
        local log_file=$2/train.log
        [ -f "${log_file}" ] || log_file=$2/launch.log
        report_failure "${log_file}"
        exit 1
    }
}

# train_tts_model DIRECTORY OPTIONS...: train, and export the model.
train_tts_model() {
    launch_training tts_train "$1"
    run_local_step export_tts_model --exp_dir "$1" \
        --babble "${dumpdir}/noise/eval/babble.loop.wav" "${@:2}"
}
