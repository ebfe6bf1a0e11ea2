size: {bands: 8, units: 4}
sentences: 3
batch_size: 2
warmup_steps: 3
listener_steps: 3
room_rate: 0.5
