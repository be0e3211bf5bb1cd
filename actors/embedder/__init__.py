"""The embedder reads what messages carry, and computes vectors. No plain message waits for it."""

from actors.embedder import perceive, vectors
from actors.runtime.payloads import Embed, EmbedNext, Perceive
from actors.runtime.spec import BULK_LEASE_S, ActorSpec
from actors.services.memory.embedding import schedule
from config.models import ModelRole

ACTOR = ActorSpec(
    "embedder",
    handlers={EmbedNext: vectors.embed_next, Embed: vectors.embed, Perceive: perceive.perceive},
    on_tick=[schedule],
    role=ModelRole.VISION,
    lease_s=BULK_LEASE_S,
)
