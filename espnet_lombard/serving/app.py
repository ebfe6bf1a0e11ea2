"""The routes of the server: OpenAI's speech endpoint, zones and health."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import pydantic
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException as StarletteHTTPException

from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.noise import NAMED_NOISES
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.text2speech import LombardText2Speech
from espnet_lombard.serving.batcher import RequestBatcher
from espnet_lombard.serving.guards import RequestGuard, read_body
from espnet_lombard.serving.requests import (
    RESPONSE_FS,
    SpeechRequest,
    build_headers,
    encode_speech,
)
from espnet_lombard.serving.zones import ZoneStore
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.settings import format_validation_errors

_MAX_SPEECH_BYTES, _MAX_NOISE_BYTES = 64 << 10, 12 << 20
_MAX_MESSAGE_LENGTH = 300


def create_app(
    text2speech: LombardText2Speech, environment: Environment | None, api_key: str | None
) -> FastAPI:
    """Build the application. `environment` serves the requests that name no noise."""
    room = environment.room if environment else None
    batcher, zones = RequestBatcher(text2speech), ZoneStore(text2speech, room)
    router = APIRouter(
        prefix="/v1", dependencies=[Depends(RequestGuard(api_key).admit_request)]
    )

    def select_environment(body: SpeechRequest) -> Environment | None:
        if body.zone is not None:
            if body.noise is not None or body.snr is not None:
                raise InputError("zone excludes noise and snr")
            if body.zone not in zones.environments:
                raise HTTPException(404, "there is no such zone")
            return zones.environments[body.zone]
        if body.noise is None and body.snr is None:
            return environment
        if body.noise not in NAMED_NOISES or body.snr is None:
            raise InputError(f"give snr with a noise among {', '.join(NAMED_NOISES)}")
        return replace(text2speech.environment(body.noise, body.snr), room=room)

    @router.post("/audio/speech")
    async def create_speech(request: Request) -> Response:
        body = SpeechRequest.model_validate_json(
            await read_body(request, _MAX_SPEECH_BYTES)
        )
        options = _build_options(text2speech, body)
        result = batcher.submit_text(body.input, select_environment(body), options)
        # After the body, the only message is that the client has disconnected.
        disconnect = asyncio.ensure_future(request.receive())
        pending: list[asyncio.Future] = [result, disconnect]
        await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
        disconnect.cancel()
        if result.cancel():
            return Response(status_code=499)
        speech = result.result()
        content, media_type = await asyncio.to_thread(
            encode_speech, speech, body.response_format
        )
        return Response(content, headers=build_headers(speech), media_type=media_type)

    @router.put("/zones/{name}", status_code=204)
    async def set_zone(
        name: str,
        request: Request,
        snr: float | None = None,
        speech_level: float | None = None,
    ) -> None:
        audio = await read_body(request, _MAX_NOISE_BYTES)
        await asyncio.to_thread(zones.set_zone, name, audio, snr, speech_level)

    @router.delete("/zones/{name}", status_code=204)
    async def delete_zone(name: str) -> None:
        if zones.environments.pop(name, None) is None:
            raise HTTPException(404, "there is no such zone")

    @asynccontextmanager
    async def run_batcher(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(batcher.process_jobs())
        yield
        task.cancel()

    app = FastAPI(title="espnet-lombard", lifespan=run_batcher, openapi_url=None)
    app.include_router(router)
    app.add_api_route("/health", _get_health)
    for kind in (
        StarletteHTTPException,
        InputError,
        pydantic.ValidationError,
        RequestValidationError,
    ):
        app.add_exception_handler(kind, _format_error)
    return app


async def _get_health() -> dict[str, str]:
    return {"status": "ok"}


def _build_options(text2speech: LombardText2Speech, body: SpeechRequest) -> LoopOptions:
    """A request can lower the server's ceiling, but never raise it."""
    defaults, speakers = text2speech.options, text2speech.synthesizer.speakers.names
    if body.max_gain_db is not None and body.max_gain_db > defaults.max_gain_db:
        raise InputError(f"max_gain_db may be {defaults.max_gain_db:g} at most")
    return defaults.replace_values(
        max_gain_db=defaults.max_gain_db if body.max_gain_db is None else body.max_gain_db,
        duration_scale=defaults.duration_scale / body.speed,
        speaker=body.voice if body.voice in speakers else defaults.speaker,
        output_fs=defaults.output_fs or RESPONSE_FS,
    )


async def _format_error(_: Request, error: Exception) -> JSONResponse:
    """Return the error in the form that OpenAI's clients read."""
    status, headers, message = 400, None, str(error)
    if isinstance(error, StarletteHTTPException):
        status, headers, message = error.status_code, error.headers, error.detail
    elif isinstance(error, pydantic.ValidationError | RequestValidationError):
        message = format_validation_errors(error.errors())
    content = {
        "error": {"message": message[:_MAX_MESSAGE_LENGTH], "type": "invalid_request_error"}
    }
    return JSONResponse(content, status, headers)
