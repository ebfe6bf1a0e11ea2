import io
import json
import os
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx2
import numpy as np
import openai
import pytest
import soundfile
import uvicorn
from helpers.cli import PROGRAM, capture_error, wait_until

from espnet_lombard.serving.app import create_app

SPEECH = "/v1/audio/speech"


@contextmanager
def run_server(text2speech, api_key=None):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(text2speech, None, api_key)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        wait_until(lambda: server.started)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def client(text2speech):
    with run_server(text2speech) as client:
        yield client


def encode_wav(wave, fs=16000):
    soundfile.write(buffer := io.BytesIO(), wave, fs, format="FLAC")
    return buffer.getvalue()


@pytest.mark.parametrize("response_format", ["mp3", "wav", "flac", "opus"])
def test_openai_client_gets_speech(client, response_format):
    api = openai.OpenAI(
        base_url=str(client.base_url.join("v1")), api_key="none", http_client=client
    )
    response = api.audio.speech.create(
        model="tts-1", voice="alloy", input="Mind the gap.", response_format=response_format
    )
    wave, fs = soundfile.read(io.BytesIO(response.content))
    assert fs == 24000 and 0.8 < len(wave) / fs < 1.5 and wave.std() > 0.01


def test_concurrent_requests_each_get_own_text(client, text2speech):
    texts = [f"Platform {n}." for n in range(6)] + ["...", "Go."]

    def request_speech(text):
        body = {"input": text, "response_format": "pcm", "noise": "pink", "snr": -5}
        return client.post(SPEECH, json=body)

    with ThreadPoolExecutor(8) as pool:
        responses = dict(zip(texts, pool.map(request_speech, texts), strict=True))
    assert responses.pop("...").status_code == 400
    for text, response in responses.items():
        expected = text2speech(text, "pink", -5, output_fs=24000)
        assert np.allclose(
            np.frombuffer(response.content, "<i2") / 32768, expected.wav, atol=5e-3
        )
        assert float(response.headers["x-gain-db"]) == pytest.approx(
            expected.gain_db, abs=0.05
        )
        assert response.headers["x-understood"] == str(expected.understood).lower()


def test_zone_holds_uploaded_noise_until_deleted(client):
    noise = encode_wav(np.random.default_rng(0).normal(0, 0.1, 32000))
    assert client.put("/v1/zones/hall?speech_level=-45", content=noise).status_code == 204
    body = {"input": "Go.", "zone": "hall", "max_gain_db": 4}
    assert client.post(SPEECH, json=body).headers["x-gain-db"] in ("3.99", "4.00")
    assert client.delete("/v1/zones/hall").status_code == 204
    assert client.post(SPEECH, json=body).status_code == 404
    for content in (b"text", encode_wav(np.zeros(61 * 16000))):
        assert client.put("/v1/zones/hall?snr=0", content=content).status_code == 400


@pytest.mark.parametrize(
    "content, status, cause",
    [
        ("{", 400, "JSON"),
        ("[]", 400, "object"),
        ('{"input": "\\ud800"}', 400, "JSON"),
        ({"input": "a " * 3000}, 400, "4096"),
        ({"input": "a" * 70000}, 413, "bytes"),
        ({"input": "Go.", "noise": "/etc/passwd", "snr": 0}, 400, "a noise among"),
        ({"input": "Go.", "listener": "owner/model"}, 400, "unknown option"),
        ({"input": "Go.", "max_gain_db": 18}, 400, "10 at most"),
        ({"input": "<speak><audio src='x'/></speak>"}, 400, "<audio>"),
    ],
)
def test_invalid_request_gets_clear_status_and_next_one_works(
    client, content, status, cause
):
    response = client.post(
        SPEECH, content=content if isinstance(content, str) else json.dumps(content)
    )
    assert response.status_code == status and cause in response.json()["error"]["message"]
    assert client.post(SPEECH, json={"input": "Go."}).status_code == 200


def test_excess_requests_are_refused_and_abandoned_ones_free_their_slots(client):
    header = f"POST {SPEECH} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{{"
    stalled = [
        socket.create_connection(("127.0.0.1", client.base_url.port)) for _ in range(64)
    ]
    for each in stalled:
        each.sendall(header.encode())
    wait_until(lambda: client.post(SPEECH, json={}).status_code == 429)
    assert client.get("/health").json() == {"status": "ok"}
    for each in stalled:
        each.close()
    wait_until(lambda: client.post(SPEECH, json={"input": "Go."}).status_code == 200)


def test_abandoned_request_is_not_synthesized(client, text2speech, monkeypatch):
    seen, release, synthesize_batch = [], threading.Event(), text2speech.synthesize_batch

    def record_texts(texts, *args, **kwargs):
        seen.extend(texts)
        release.wait()
        return synthesize_batch(texts, *args, **kwargs)

    monkeypatch.setattr(text2speech, "synthesize_batch", record_texts)
    for text in ("Running.", "Waiting."):
        with suppress(httpx2.ReadTimeout):
            client.post(SPEECH, json={"input": text}, timeout=0.5)
    time.sleep(0.5)
    release.set()
    assert client.post(SPEECH, json={"input": "Go."}).status_code == 200
    assert seen == ["Running.", "Go."]


def test_server_without_key_serves_only_local_programs(client):
    for headers in ({"Host": "example.org"}, {"Origin": "http://example.org"}):
        assert (
            client.post(SPEECH, json={"input": "Go."}, headers=headers).status_code == 403
        )


def test_server_with_key_requires_it(text2speech, monkeypatch):
    with run_server(text2speech, "secret") as client:
        for key, status in (("wrong", 401), ("secret", 200)):
            headers = {"Authorization": f"Bearer {key}"}
            assert (
                client.post(SPEECH, json={"input": "Go."}, headers=headers).status_code
                == status
            )
    monkeypatch.delenv("ESPNET_LOMBARD_API_KEY", raising=False)
    monkeypatch.setattr(uvicorn.Server, "run", lambda _: pytest.fail("it would listen"))
    assert "needs an API key" in capture_error("serve --host 0.0.0.0")


def test_serve_finishes_request_after_sigterm():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = httpx2.Client(
        base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False
    )
    environment = os.environ | {"ESPNET_LOMBARD_API_KEY": ""}

    def is_healthy():
        with suppress(httpx2.ConnectError):
            return client.get("/health").is_success

    with subprocess.Popen(
        [PROGRAM, "serve", "--port", str(port)], env=environment
    ) as server:
        try:
            wait_until(is_healthy)
            threading.Timer(0.5, server.send_signal, [signal.SIGTERM]).start()
            response = client.post(SPEECH, json={"input": "Please mind the gap. " * 12})
            assert response.status_code == 200 and server.wait(30) in (0, -signal.SIGTERM)
        finally:
            server.kill()
