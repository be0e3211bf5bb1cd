"""Turns texts into vectors, at an OpenAI-compatible endpoint or with a local model."""

import time
from collections.abc import Callable, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any
from zlib import crc32

from pydantic import BaseModel, Field, FiniteFloat, SecretStr, ValidationError

from config.embedding import Embedding
from kind import http
from kind.errors import KinError
from kind.extras import how_to_add
from kind.judge.errors import ModelError, ModelUnavailable
from kind.mind.text.words import clip

Vector = Sequence[float]

# Within what the usual models take. The words of a longer text are still all searched.
_MAX_CHARACTERS = 500
# Qwen refuses a call with more, and the others' limits are higher.
_MAX_TEXTS = 10
_TIMEOUT_S = 120
_BACKOFF_S = 30


class _Item(BaseModel):
    index: int = 0
    embedding: Annotated[list[FiniteFloat], Field(min_length=1)]


class _Answer(BaseModel):
    data: list[_Item]


class Embedder:
    """An embedding model, shared by the embedder actor and queries until the settings change."""

    def __init__(self, settings: Embedding, key: SecretStr | None, models: Path) -> None:
        # Vectors of different spaces cannot be compared.
        self.space = crc32(f"{settings.base_url} {settings.name}".encode())
        self._settings, self._key, self._models = settings, key, models
        self._model: Any = None
        self._retry_at = 0.0

    @property
    def ready(self) -> bool:
        return bool(self._settings.base_url) or self._model is not None

    def prepare(self) -> None:
        """Loads a local model, after downloading it if need be."""
        if self.ready:
            return
        try:
            from fastembed import TextEmbedding
        except ImportError:
            raise KinError(
                f"local vectors need fastembed: {how_to_add('embed')}; or set embedding.base_url",
                zh=f"本机的向量模型需要 fastembed：{how_to_add('embed', 'zh')}",
            ) from None
        try:
            self._model = TextEmbedding(self._settings.name, cache_dir=str(self._models))
        except (ValueError, OSError) as error:
            raise KinError(
                f"embedding.name cannot be loaded: {error}",
                zh="向量模型加载不了；请检查 embedding.name 和网络",
            ) from None

    def embed_query(self, text: str) -> Vector | None:
        """Returns the vector, or None if unavailable now. Backs off after a failure."""
        if not self.ready or time.monotonic() < self._retry_at:
            return None
        try:
            return self.embed([text], lambda: False, self._settings.deadline_seconds)[0]
        except ModelError:
            self._retry_at = time.monotonic() + _BACKOFF_S
            return None

    def embed(
        self, texts: Sequence[str], interrupted: Callable[[], bool], deadline_s: float = _TIMEOUT_S
    ) -> list[Vector]:
        """Returns a vector for each text. `deadline_s` bounds all the calls together."""
        texts = [clip(text.strip(), _MAX_CHARACTERS) for text in texts]
        if not self._settings.base_url:
            return [vector.tolist() for vector in self._model.embed(texts)]
        url = f"{self._settings.base_url.rstrip('/')}/embeddings"
        deadline = time.monotonic() + deadline_s
        vectors: list[Vector] = []
        for start in range(0, len(texts), _MAX_TEXTS):
            left_s = max(deadline - time.monotonic(), 0)
            vectors += self._request(url, texts[start : start + _MAX_TEXTS], interrupted, left_s)
        if len({len(vector) for vector in vectors}) > 1:
            raise ModelError("embedding: the vectors differ in length")
        return vectors

    def _request(
        self, url: str, texts: Sequence[str], interrupted: Callable[[], bool], deadline_s: float
    ) -> list[Vector]:
        key = self._key.get_secret_value() if self._key else None
        if self._settings.api_key_env and not (key and key.isascii() and key.isprintable()):
            raise ModelUnavailable(f"embedding: {self._settings.api_key_env} does not hold a key")
        try:
            response = http.request(
                "POST",
                url,
                json={"model": self._settings.name, "input": texts},
                headers={"Authorization": f"Bearer {key}"} if key else None,
                deadline_s=deadline_s,
                interrupted=interrupted,
            )
        except http.NotSent as error:
            raise ModelUnavailable(f"embedding: {error}") from None
        except http.NoAnswer as error:
            raise ModelError(f"embedding: {error}") from None
        # The body is never quoted: it may repeat the text, which a job's error must not keep.
        refusal = f"embedding: the endpoint answered {response.status_code}"
        if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            raise ModelUnavailable(refusal, http.retry_after_s(response))
        if not response.is_success:
            raise ModelError(refusal)
        return _vectors(response.content, len(texts))


def _vectors(body: bytes, count: int) -> list[Vector]:
    try:
        items = sorted(_Answer.model_validate_json(body).data, key=lambda item: item.index)
    except ValidationError:
        items = []
    if len(items) != count:
        raise ModelError("embedding: the answer does not hold one vector for each text")
    return [item.embedding for item in items]
