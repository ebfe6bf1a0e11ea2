# White, pink, rumble, speech-shaped, modulated and babble noise are always generated.
seed: 0
length: 120      # Seconds.
train_files: {}  # More noises, as `name: path`. A directory of recordings is one noise.
eval_files: {}   # Noises that decode.yaml may name. They are held out from training.
train_rooms: []  # Files or directories of impulse responses, instead of synthetic rooms.
