# shellcheck shell=bash disable=SC2034,SC2154  # run.sh sets the options and reads the results.
# Checks and downloads on the login node, before any job is queued. Jobs need no network.

validate_job_arguments datadir dumpdir expdir tts_exp inference_model job_mem tag inference_tag text_format judge_window \
    {piper,voice,noise,feedback,vocoder,style,small_listener,inference}_config
if [ "${num_nodes}" -gt 1 ] && [ "${cmd_backend}" != slurm ]; then
    echo "$0: --num_nodes ${num_nodes} needs Slurm, but cmd_backend is ${cmd_backend}" >&2
    exit 2
fi

if [ -n "${inference_args}" ]; then
    run_local_step override_trials --config "${inference_config}" \
        --extra_args="${inference_args}" --output "${decode_dir}/trials.yaml"
    inference_config=${decode_dir}/trials.yaml
fi

if [ -n "${download_model}" ]; then
    run_local_step fetch_voice --source "${download_model}" --output_dir "${lombard_exp}/downloaded"
    [ -f "${lombard_exp}/downloaded/asr_model.pth" ] || small_listener_config=
fi

# A voice that starts from another model inherits its features, tokens and any vocoder.
token_args=() vocoder_args=()
if [ "${warm_start}" != base ] && [ "${warm_start}" != none ]; then
    base_exp=${expdir}/tts_${tag}_inherited
    if includes_stages 1 11; then
        run_local_step inherit_voice "${voice_args[@]}" --source "${warm_start}" \
            --output_dir "${base_exp}" ${vocoder:+--vocoder "${vocoder}"}
    fi
    voice_args=(--config "${base_exp}/voice.yaml")
    token_args=(--inherited "${base_exp}/tokens.txt")
    [ ! -f "${base_exp}/model/vocoder.pth" ] || vocoder_args=(--vocoder_dir "${base_exp}/vocoder")
elif [ -n "${vocoder}" ] && includes_stages 1 11; then
    run_local_step fetch_vocoder "${voice_args[@]}" --vocoder "${vocoder}" \
        --output_dir "${expdir}/tts_${tag}_vocoder"
    vocoder_args=(--vocoder_dir "${expdir}/tts_${tag}_vocoder")
fi

setup_args=(${lexicon:+--lexicon "${lexicon}"} ${test_text:+--test_text "${test_text}"})
setup_args+=(--text_format "${text_format}")
if includes_stages 1 2 && [ "${corpus}" != piper ]; then
    : "${corpus_dir:?give --corpus_dir, or set it in db.sh}"
    setup_args+=(--corpus "${corpus}" --root "${corpus_dirs[@]:-${corpus_dir}}")
fi
if includes_stages 8 11; then
    setup_args+=(--train_configs "${train_config}" "${lombard_config}")
    setup_args+=(--trainer_args="${train_args} ${lombard_args}")
    setup_args+=(${vocoder_config:+--vocoder_config "${vocoder_config}"})
    setup_args+=(${style_config:+--filter_config "${style_config}"})
fi
if includes_stages 12 12; then
    setup_args+=(${small_listener_config:+--asr_config "${small_listener_config}"})
fi
needs_gpu=false
if { [ "${ngpu}" -gt 0 ] && includes_stages 8 12; } ||
    { "${gpu_inference}" && includes_stages 9 14; }; then
    needs_gpu=true
fi
if "${needs_gpu}" && [ "${cmd_backend}" = local ]; then
    setup_args+=(--device cuda)
fi
run_local_step validate_setup "${voice_args[@]}" "${setup_args[@]}" \
    --noise_config "${noise_config}" --feedback_config "${feedback_config}" \
    --inference_config "${inference_config}" --dump_dir "${dumpdir}"

if includes_stages 9 10 || { includes_stages 13 13 && [ -z "${small_listener_config}" ]; }; then
    run_local_step fetch_asr --source "${listener}" --output_dir "${expdir}/listener"
fi
if includes_stages 12 12 && [ -n "${small_listener_config}" ] && [ -n "${calibration_asr}" ]; then
    if [ "${calibration_asr}" = "${judge}" ]; then
        echo "$0: --calibration_asr must differ from --judge, or be empty; got ${judge}" >&2
        exit 2
    fi
    run_local_step fetch_whisper --source "${calibration_asr}" \
        --output_dir "${expdir}/calibration_asr"
fi
if includes_stages 14 14; then
    run_local_step prepare_scoring --config "${inference_config}"
    run_local_step fetch_whisper --source "${judge}" \
        --output_dir "${expdir}/judges/${judge_name}"
fi
# The login node has no GPU, so a short job checks one before the long stages.
if "${needs_gpu}" && [ "${cmd_backend}" != local ]; then
    submit_job "${cuda_cmd} --gpu 1" validate_device --device cuda
fi
