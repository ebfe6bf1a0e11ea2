#!/usr/bin/env bash
# From recordings and transcripts to a voice that adapts to noise. See README.md.
set -euo pipefail

# General
stage=1               # First stage to run.
stop_stage=15         # Last stage to run.
skip_data_prep=false  # Skip stages 1 to 7.
skip_train=false      # Skip stages 8 to 12.
skip_eval=false       # Skip stages 13 and 14.
skip_scoring=false    # Skip stage 14.
skip_packing=false    # Skip stage 15.
skip_upload_hf=false  # Do not upload to hf_repo in stage 15.
ngpu=0                # GPUs per node for training; 0 trains on the CPU.
num_nodes=1           # Nodes for training.
gpu_inference=false   # Whether stages 9, 10 and 12 to 14 use a GPU.
nj=2                  # Parallel jobs for data stages.
inference_nj=2        # Parallel jobs for ASR feedback, decoding and scoring.
train_threads=2       # CPU threads for training.
job_mem=              # Memory to request for each job, such as 4G; on Slurm and SGE, per CPU.
datadir=              # Directory for the split corpus: data, or <dumpdir>/data with train_set.
dumpdir=dump          # Directory for prepared data.
expdir=exp            # Directory for models, results and logs.

# Data
corpus=piper          # piper (synthetic, needs no data), arctic, ljspeech or kaldi.
corpus_dir=           # Where the corpus is; by default, as set in db.sh.
train_set=            # With these three, the split is that of Kaldi directories of these
valid_set=            # names, which are in corpus_dir or else in data.
test_sets=            # One or more names, separated by spaces.
extra_text=           # More "<id> <sentence>" lines for Piper to synthesize.
text_format=auto      # Of extra_text and test_text: auto, ids, or lines without ids.
lexicon=              # Corrections to the pronunciation, in training and decoding.
durations=            # A directory of TextGrids or of a teacher's durations; else, the aligner.
lombard_utts=1200     # Recordings that get Lombard versions; 0 for all.
listened_utts=900     # Versions that the ASR scores; 0 for all.

# Configuration
piper_config=conf/piper.yaml        # The synthetic corpus.
voice_config=                       # Rate, features and Lombard rules; by corpus if empty.
noise_config=conf/noise.yaml        # Noises.
feedback_config=conf/feedback.yaml  # The simulated feedback for training.
train_config=conf/train.yaml        # The model, and base training.
lombard_config=conf/train_lombard.yaml  # What Lombard training changes in train_config.
vocoder_config=conf/vocoder.yaml    # The synthetic corpus's neural vocoder; empty for WORLD.
style_config=conf/style.yaml        # The enhancement filter; empty for none.
small_listener_config=conf/small_listener.yaml  # The phoneme ASR; empty for none.
inference_config=conf/decode.yaml   # The closed loop's options and trials.
train_args=           # More options for base training, such as "--max_epoch 5".
lombard_args=         # More options for Lombard training.
warm_start=base       # base, none, or a FastSpeech2: zoo tag, archive, directory or checkpoint.
vocoder=              # A parallel_wavegan .pkl or a joint ESPnet model, for fbank features.
tag=                  # Names the experiment; by default, after train_config.
tts_exp=              # The directory of the Lombard model; by default, after tag.
inference_model=      # A checkpoint in it, such as 3epoch.pth; by default, the average.
inference_args=       # Options for every trial, such as "--max_gain_db 6".
download_model=       # A trained voice to decode with, in place of stages 8 to 12.
hf_repo=              # A repository on the Hugging Face Hub, to which stage 15 uploads.
inference_tag=        # Names the decoding; by default, after inference_config.

# ASR models and scoring
listener=facebook/wav2vec2-base-960h  # The ESPnet ASR for training: tag or path.
calibration_asr=openai/whisper-tiny   # The Whisper model that calibrates the confidence; empty for none.
calibration_text=     # Its "<id> <sentence>" lines; by default, the training text.
judge=openai/whisper-base             # The Whisper model for scoring: tag or path.
judge_precision=fp32  # Or bf16, which is twice as fast on a CPU that has it.
judge_window=30       # Seconds to which Whisper's input is padded; 10 is faster.
test_text=            # "<id> <sentence>" lines to decode; by default, the eval1 set's.
test_utts=0           # How many of them, from the top; 0 for all.

# shellcheck disable=SC2034  # parse_options.sh prints it.
help_message="Usage: $0 [--option value]...

$(sed -n '/^# General/,/^test_utts/p' "$0")"

. ./path.sh
. ./cmd.sh
. ./db.sh
. ./local/espnet_options.sh
reject_espnet_options "$@"
# parse_options.sh evaluates each value between double quotes.
for special in "\\" '"' '$' '`'; do
    set -- "${@//"${special}"/"\\${special}"}"
done
# shellcheck disable=SC1091  # From ESPnet.
. parse_options.sh
if [ $# -ne 0 ]; then
    echo "$0: unexpected argument '$1'; see $0 --help" >&2
    exit 2
fi

corpus_dirs=()
if [ -n "${train_set}${valid_set}${test_sets}" ]; then
    if [ -z "${train_set}" ] || [ -z "${valid_set}" ] || [ -z "${test_sets}" ]; then
        echo "$0: give --train_set, --valid_set and --test_sets together" >&2
        exit 2
    fi
    corpus=kaldi
    : "${corpus_dir:=data}" "${datadir:=${dumpdir}/data}"
    read -ra test_names <<< "${test_sets}"
    for name in "${train_set}" "${valid_set}" "${test_names[@]}"; do
        corpus_dirs+=("${corpus_dir}/${name}")
    done
fi
: "${datadir:=data}"
case "${corpus}" in
    piper) corpus_dir=${dumpdir}/piper/corpus ;;
    arctic) : "${corpus_dir:=${CMU_ARCTIC}}" "${voice_config:=conf/voice_16k.yaml}" ;;
    ljspeech) : "${corpus_dir:=${LJSPEECH}}" ;;
    kaldi) : "${corpus_dir:=${KALDI_DATA}}" ;;
    *) echo "$0: --corpus must be piper, arctic, ljspeech or kaldi" >&2; exit 2 ;;
esac
: "${voice_config:=conf/voice.yaml}"
: "${tag:=$(basename "${train_config}" .yaml)}"
if [ -z "${inference_tag}" ]; then
    inference_tag=$(basename "${inference_config}" .yaml)
    inference_tag+=${inference_args:+_$(tr -cs '[:alnum:].\n-' _ <<< "${inference_args//--/}")}
    inference_tag+=${inference_model:+_${inference_model%.pth}}
fi
if [ -n "${download_model}" ]; then
    skip_train=true skip_packing=true
    : "${tts_exp:=${expdir}/$(basename "${download_model}" | tr -c '[:alnum:].\n-' _)}"
fi

sets=(tr_no_dev dev eval1)
voice_args=(--config "${voice_config}")
token_list=${dumpdir}/token_list/tokens.txt
base_exp=${expdir}/tts_${tag}_base
lombard_exp=${tts_exp:-${expdir}/tts_${tag}_lombard}
filter_exp=${expdir}/tts_${tag}_style
filter_args=()
[ -z "${style_config}" ] || filter_args=(--filter_dir "${filter_exp}")
decode_dir=${lombard_exp}/${inference_tag}
judge_name=$(basename "${judge}" | tr -c '[:alnum:].\n-' _)
score_dir=${decode_dir}/score_${judge_name}
device=cpu inference_cmd=${decode_cmd}
if "${gpu_inference}"; then
    device=cuda inference_cmd="${cuda_cmd} --gpu 1"
fi

if [ -n "${job_mem}" ]; then
    for name in train_cmd cuda_cmd decode_cmd inference_cmd; do
        declare "${name}=${!name} --mem ${job_mem}"
    done
fi

. ./local/jobs.sh
. ./local/preflight.sh
log "Jobs write their progress to ${expdir}/log"

if begin_stage 1 "Data"; then
    reader=${corpus}
    if [ "${corpus}" = piper ]; then
        reader=kaldi
        run_local_step fetch_piper --config "${piper_config}" \
            --output_dir "${dumpdir}/piper/voices"
        text_args=()
        if [ -n "${extra_text}" ]; then
            cp "${extra_text}" "${dumpdir}/piper/extra_text"
            text_args=(--extra_text "${dumpdir}/piper/extra_text" --text_format "${text_format}")
        fi
        submit_array_job "${train_cmd}" "${nj}" all render_piper \
            --config "${piper_config}" --voices_dir "${dumpdir}/piper/voices" \
            --output_dir "${dumpdir}/piper" "${text_args[@]}"
    fi
    if [ -n "${train_set}" ]; then
        run_local_step import_split --train_dir "${corpus_dirs[0]}" --data_dir "${datadir}" \
            --valid_dir "${corpus_dirs[1]}" --test_dirs "${corpus_dirs[@]:2}"
    else
        run_local_step prepare_data "${voice_args[@]}" --corpus "${reader}" \
            --root "${corpus_dir}" --data_dir "${datadir}"
    fi
fi

if begin_stage 2 "Audio formatting"; then
    for set in "${sets[@]}"; do
        submit_array_job "${train_cmd}" "${nj}" "${set}" format_audio "${voice_args[@]}" \
            --data_dir "${datadir}/${set}" --output_dir "${dumpdir}/raw/${set}"
    done
fi

if begin_stage 3 "Tokens"; then
    run_local_step tokenize_transcripts "${voice_args[@]}" \
        --data_dirs "${sets[@]/#/${dumpdir}/raw/}" --token_list "${token_list}" \
        ${lexicon:+--lexicon "${lexicon}"} "${token_args[@]}"
fi

if begin_stage 4 "Durations"; then
    if [ -n "${durations}" ]; then
        mkdir -p "${expdir}"
        ln -sfn "$(realpath -e "${durations}")" "${expdir}/given_durations"
        method=(import_durations --source "${expdir}/given_durations")
    else
        submit_job "${train_cmd}" train_aligner "${voice_args[@]}" \
            --token_list "${token_list}" --data_dir "${dumpdir}/raw/tr_no_dev" \
            --output_dir "${expdir}/aligner"
        method=(align --aligner_dir "${expdir}/aligner")
    fi
    for set in "${sets[@]}"; do
        submit_array_job "${train_cmd}" "${nj}" "${set}" "${method[@]}" "${voice_args[@]}" \
            --data_dir "${dumpdir}/raw/${set}" --output_dir "${dumpdir}/aligned/${set}"
    done
fi

if begin_stage 5 "Noise"; then
    # Held-out recordings, so that no babble is also a training target.
    babble_dirs=("${dumpdir}"/raw/{dev,eval1})
    [ "${corpus}" != piper ] || babble_dirs=("${dumpdir}/piper/babble")
    submit_job "${train_cmd}" make_noises "${voice_args[@]}" \
        --noise_config "${noise_config}" --babble_dirs "${babble_dirs[@]}" \
        --output_dir "${dumpdir}/noise"
fi

if begin_stage 6 "Lombard synthesis with SoX"; then
    for set in "${sets[@]}"; do
        submit_array_job "${train_cmd}" "${nj}" "${set}" synthesise_lombard \
            "${voice_args[@]}" --max_utts "${lombard_utts}" \
            --data_dir "${dumpdir}/aligned/${set}" \
            --output_dir "${dumpdir}/lombard/${set}"
    done
fi

if begin_stage 7 "Features and statistics"; then
    for set in "${sets[@]}"; do
        submit_array_job "${train_cmd}" "${nj}" "${set}" extract_features \
            "${voice_args[@]}" --data_dir "${dumpdir}/lombard/${set}" \
            --output_dir "${dumpdir}/feats/${set}"
    done
    submit_job "${train_cmd}" collect_stats "${voice_args[@]}" \
        --feats_dir "${dumpdir}/feats/tr_no_dev" --output_dir "${expdir}/tts_stats"
fi

data_args=(--token_list "${token_list}" --data_dir "${datadir}" --dump_dir "${dumpdir}"
    --stats_dir "${expdir}/tts_stats" --ngpu "${ngpu}")

if [ "${warm_start}" = base ] && begin_stage 8 "Base training"; then
    run_local_step prepare_tts_training "${voice_args[@]}" "${data_args[@]}" \
        --output_dir "${base_exp}" --train_config "${train_config}" \
        --extra_args="${train_args}" --num_nodes "${num_nodes}"
    train_tts_model "${base_exp}" "${vocoder_args[@]}"
fi

trained_vocoder_args=()
if [ "${corpus}" = piper ] && [ -n "${vocoder_config}" ] && [ -z "${vocoder_args[*]}" ]; then
    vocoder_exp=${expdir}/tts_${tag}_piper_vocoder
    if begin_stage 9 "Vocoder training"; then
        submit_job "${inference_cmd} $(request_threads "${device}" "${vocoder_config}")" train_vocoder \
            "${voice_args[@]}" --vocoder_config "${vocoder_config}" \
            --piper_config "${piper_config}" --corpus_dir "${corpus_dir}" \
            --raw_dir "${dumpdir}/raw/tr_no_dev" --feats_dir "${dumpdir}/feats/tr_no_dev" \
            --output_dir "${vocoder_exp}" --threads "${train_threads}" --device "${device}"
    fi
    [ ! -f "${vocoder_exp}/vocoder.yaml" ] || trained_vocoder_args=(--vocoder_dir "${vocoder_exp}")
fi

if [ -n "${style_config}" ] && begin_stage 9 "Enhancement filter training"; then
    model_args=()
    [ "${warm_start}" = none ] || model_args=(--model_dir "${base_exp}/model")
    submit_job "${inference_cmd} $(request_threads "${device}" "${style_config}")" learn_style \
        "${voice_args[@]}" --filter_config "${style_config}" --threads "${train_threads}" \
        "${model_args[@]}" "${trained_vocoder_args[@]}" --asr_dir "${expdir}/listener" \
        --noise_dir "${dumpdir}/noise/train" --data_dir "${dumpdir}/aligned/tr_no_dev" \
        --output_dir "${filter_exp}" --device "${device}"
fi

if begin_stage 10 "Auditory feedback"; then
    for set in tr_no_dev dev; do
        submit_array_job "${inference_cmd}" "${inference_nj}" "${set}" dump_feedback \
            "${voice_args[@]}" --feedback_config "${feedback_config}" \
            --asr_dir "${expdir}/listener" --noise_dir "${dumpdir}/noise/train" \
            --max_scored "${listened_utts}" --data_dir "${dumpdir}/lombard/${set}" \
            --output_dir "${dumpdir}/feedback/${set}" "${filter_args[@]}" \
            --device "${device}"
    done
fi

if begin_stage 11 "Lombard training"; then
    base_args=()
    [ "${warm_start}" = none ] || base_args=(--base_dir "${base_exp}/model")
    run_local_step prepare_tts_training "${voice_args[@]}" "${data_args[@]}" \
        --output_dir "${lombard_exp}" --train_config "${train_config}" \
        --lombard_config "${lombard_config}" --extra_args="${lombard_args}" \
        --num_nodes "${num_nodes}" "${base_args[@]}"
    train_tts_model "${lombard_exp}" "${filter_args[@]}" "${vocoder_args[@]}" \
        "${trained_vocoder_args[@]}"
fi

model_dir=${lombard_exp}/model loop_asr_dir=${expdir}/listener
if [ -n "${small_listener_config}" ]; then
    asr_exp=${expdir}/asr_${tag}_small
    if begin_stage 12 "Phoneme ASR training"; then
        asr_args=(--config "${small_listener_config}" --model_dir "${model_dir}")
        submit_array_job "${train_cmd}" "${nj}" all speak_for_listener "${asr_args[@]}" \
            --data_dir "${dumpdir}/aligned/tr_no_dev" --noise_dir "${dumpdir}/noise/train" \
            --output_dir "${dumpdir}/listener_${tag}"
        run_local_step prepare_asr_training "${asr_args[@]}" \
            --speech_dir "${dumpdir}/listener_${tag}" --noise_dir "${dumpdir}/noise/train" \
            --output_dir "${asr_exp}" --ngpu "${ngpu}"
        # The model is tiny, and its batch is smaller than a large job's number of GPUs.
        ngpu=$((ngpu > 0)) num_nodes=1 launch_training asr_train "${asr_exp}"
        run_local_step export_asr_model "${asr_args[@]}" --exp_dir "${asr_exp}"
        if [ -n "${calibration_asr}" ]; then
            if [ -z "${calibration_text}" ]; then
                # Whisper fails on the synthetic corpus's random words even without noise.
                calibration_text=${dumpdir}/calibration_text
                grep -v '^words[0-9]* ' "${dumpdir}/aligned/tr_no_dev/text" > "${calibration_text}"
            fi
            run_local_step prepare_decoding --text "${calibration_text}" --text_format ids \
                --decode_dir "${dumpdir}/calibration_${tag}"
            submit_array_job "${inference_cmd}" "${inference_nj}" all label_speech \
                --config "${small_listener_config}" --model_dir "${asr_exp}/model" \
                --data_dir "${dumpdir}/aligned/tr_no_dev" --noise_dir "${dumpdir}/noise/train" \
                --whisper_dir "${expdir}/calibration_asr" --device "${device}" \
                --output_dir "${dumpdir}/calibration_${tag}"
            run_local_step calibrate_asr --label_dir "${dumpdir}/calibration_${tag}" \
                --model_dir "${asr_exp}/model"
        fi
    fi
    model_dir=${asr_exp}/model loop_asr_dir=${asr_exp}/model
fi

if [ -n "${download_model}" ]; then
    model_dir=${lombard_exp}/downloaded loop_asr_dir=${model_dir}
    [ -f "${model_dir}/asr_model.pth" ] || loop_asr_dir=${expdir}/listener
elif [ -n "${inference_model}" ] && includes_stages 13 15; then
    model_dir=${lombard_exp}/model_${inference_model%.pth}
    run_local_step select_checkpoint --checkpoint "${lombard_exp}/${inference_model}" \
        --output_dir "${model_dir}" ${small_listener_config:+--asr_dir "${loop_asr_dir}"}
fi

trial_args=(--config "${inference_config}" --model_dir "${model_dir}"
    --noise_dir "${dumpdir}/noise/eval" --decode_dir "${decode_dir}")

if begin_stage 13 "Closed-loop decoding"; then
    text_args=(--text "${dumpdir}/aligned/eval1/text" --text_format ids)
    [ -z "${test_text}" ] || text_args=(--text "${test_text}" --text_format "${text_format}")
    run_local_step prepare_decoding "${text_args[@]}" ${lexicon:+--lexicon "${lexicon}"} \
        --decode_dir "${decode_dir}"
    submit_array_job "${inference_cmd}" "${inference_nj}" "${inference_tag}" decode \
        "${trial_args[@]}" --asr_dir "${loop_asr_dir}" \
        --feats_dir "${dumpdir}/feats/eval1" --max_utts "${test_utts}" \
        --device "${device}"
fi

if begin_stage 14 "Scoring"; then
    judge_args=(--whisper_dir "${expdir}/judges/${judge_name}"
        --precision "${judge_precision}" --window "${judge_window}")
    reference_args=()
    [ -n "${test_text}" ] || reference_args=(--reference_scp "${dumpdir}/aligned/eval1/wav.scp")
    submit_array_job "${inference_cmd}" "${inference_nj}" "${inference_tag}" score \
        "${trial_args[@]}" "${judge_args[@]}" \
        --score_dir "${score_dir}" --device "${device}" "${reference_args[@]}"
    submit_job "${decode_cmd}" summarise "${trial_args[@]}" --score_dir "${score_dir}" \
        --held_out_dir "${dumpdir}/lombard/eval1" --asr_dir "${loop_asr_dir}" "${judge_args[@]}"
    cat "${score_dir}/RESULTS.md"
fi

if begin_stage 15 "Packing"; then
    run_local_step pack_model --model_dir "${model_dir}" \
        --archive "${lombard_exp}/${tag}${inference_model:+_${inference_model%.pth}}.zip"
    if [ -n "${hf_repo}" ] && ! "${skip_upload_hf}"; then
        run_local_step upload_model --model_dir "${model_dir}" --repository "${hf_repo}" \
            --results "${score_dir}/RESULTS.md"
    fi
fi

log "Finished in ${SECONDS} s"
