# conf/style.yaml, with forty times as many ASR-scored examples.
sentences: 1200
batch_size: 16
warmup_steps: 300
listener_steps: 3000
num_workers: 3
