"""The auditor tests predictions and revises the personality, at most once a day."""

from actors.auditor import daily_audit, disown, rebuild
from actors.runtime import payloads
from actors.runtime.spec import MODEL_LEASE_S, ActorSpec
from actors.services.growth import rebase
from config.models import ModelRole

ACTOR = ActorSpec(
    "auditor",
    handlers={payloads.Audit: daily_audit.run_audit, payloads.Disown: disown.disown},
    on_tick=[rebase.follow_growth, rebuild.restore, daily_audit.schedule],
    role=ModelRole.AUDIT,
    lease_s=MODEL_LEASE_S,
)
