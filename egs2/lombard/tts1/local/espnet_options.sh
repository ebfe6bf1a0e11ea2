# shellcheck shell=bash
# The options of ESPnet's tts.sh that run.sh does not take.

# describe_counterpart NAME: print what replaces an option; nothing for any other name.
describe_counterpart() {
    case $1 in
        fs | n_fft | n_shift | win_length | fmin | fmax | n_mels | feats_extract | feats_type)
            echo "set feats in --voice_config" ;;
        f0min | f0max) echo "the pitch tracker has a fixed range" ;;
        g2p | cleaner | token_type) echo "set espnet_tokens in --voice_config" ;;
        lang) echo "set language in --voice_config" ;;
        use_sid) echo "speaker ids are used if utt2spk has several speakers" ;;
        use_spk_embed | spk_embed_*) echo "put a spembs.scp in the corpus directory" ;;
        teacher_dumpdir) echo "use --durations" ;;
        vocoder_file) echo "use --vocoder" ;;
        local_data_opts) echo "use --corpus and --corpus_dir" ;;
        tts_stats_dir) echo "the statistics are in <expdir>/tts_stats" ;;
        python) echo "set PATH in path.sh" ;;
        versa_config) echo "set measures in --inference_config" ;;
        num_splits | text_fold_length | speech_fold_length) echo "set batch_bins in --train_config" ;;
        srctexts | nlsyms_txt | oov | blank | sos_eos) echo "stage 3 builds the token list; see --lexicon" ;;
        min_wav_duration | max_wav_duration) echo "stage 2 keeps recordings of 0.1 to 30 s" ;;
        audio_format) echo "stage 2 writes FLAC" ;;
        feats_normalize | write_collected_feats) echo "stage 7 stores features and their statistics" ;;
        tts_task | use_lid) echo "the model is a FastSpeech2 of one language; see --train_config" ;;
    esac
}

# reject_espnet_options ARGUMENTS...: exit if one of them is such an option.
reject_espnet_options() {
    local name counterpart
    while [ $# -ge 2 ]; do
        name=${1#--}
        counterpart=$(describe_counterpart "${name//-/_}")
        if [ -n "${counterpart}" ]; then
            echo "$0: $1 has no meaning in this recipe: ${counterpart}" >&2
            exit 2
        fi
        shift 2
    done
}
