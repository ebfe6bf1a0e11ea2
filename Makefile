BIN := .venv/bin
VENV := .venv/.installed
ESPNET_SCRIPTS := tools/espnet/.unpacked
SCRIPTS := .ci/run $(wildcard tools/*.sh tools/cluster/*.sh egs2/lombard/tts1/*.sh egs2/lombard/tts1/local/*.sh)
ANNOUNCEMENT := The 10:05 to Manchester will now leave from platform 9. Please keep your luggage with you.

.PHONY: setup test test-cluster test-kills test-gpu lint demo lock

setup: $(VENV) $(ESPNET_SCRIPTS)
	@tools/need_programs.sh sox perl

test: setup lint
	@tools/need_programs.sh chromium
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

# For disposable machines only: as root, it installs and reconfigures Slurm and SGE.
test-cluster: setup
	tools/cluster/test.sh

test-kills: setup
	$(BIN)/pytest test/kills/test_kills.py

test-gpu: setup
	$(BIN)/python -c 'import torch; torch.empty(0, device="cuda")'
	$(BIN)/pytest test/inference/test_gpu.py test/recipe/test_gpu.py
	$(BIN)/python -m benchmarks decoding --device cuda

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/shellcheck --external-sources --source-path=SCRIPTDIR $(SCRIPTS)

# Only the recipe needs SoX, so the demo continues without it.
demo: $(VENV) $(ESPNET_SCRIPTS)
	@tools/need_programs.sh sox perl || true
	$(BIN)/espnet-lombard speak "$(ANNOUNCEMENT)" --noise pink --snr -3 \
		-o demo/announcement.wav --report demo/report.html

lock: $(VENV)
	$(BIN)/uv pip compile setup.cfg --all-extras --universal --upgrade \
		--no-annotate --custom-compile-command "make lock" --quiet -o requirements.lock

$(VENV): requirements.lock setup.cfg .python-version
	@tools/need_programs.sh g++
	tools/make_venv.sh
	@touch $@

$(ESPNET_SCRIPTS): requirements.lock | $(VENV)
	tools/fetch_espnet.sh
	@touch $@
