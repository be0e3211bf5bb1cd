"""The responder replies to the owner, and drafts the messages that the evaluator approves."""

from actors.responder import compose, forget_preview, reply, routine
from actors.runtime import payloads
from actors.runtime.spec import MODEL_LEASE_S, ActorSpec
from config.models import ModelRole

ACTOR = ActorSpec(
    "responder",
    handlers={
        payloads.Reply: reply.reply,
        payloads.Compose: compose.compose,
        payloads.PreviewForget: forget_preview.preview,
        payloads.WordRoutine: routine.word,
    },
    role=ModelRole.REPLY,
    lease_s=MODEL_LEASE_S,
)
