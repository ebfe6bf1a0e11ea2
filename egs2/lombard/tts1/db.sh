# shellcheck shell=bash disable=SC2034  # run.sh reads these.
# Corpus paths. The default corpus is synthetic, and needs none of them.

CMU_ARCTIC=  # One speaker's directory, with wav/ and etc/txt.done.data.
LJSPEECH=    # The directory with wavs/ and metadata.csv.
KALDI_DATA=  # A directory with wav.scp and text.
