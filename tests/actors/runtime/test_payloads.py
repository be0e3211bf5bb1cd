import pytest

from actors.registry import ACTORS
from actors.runtime.payloads import PAYLOADS, Compose, Deliver, Index, StartRun

# Text fields that name nothing the job works on. A commit is never revised: it is asked for again.
NOT_SUBJECTS = {
    ("commit_impression", "judge"),
    ("compose", "repeats_id"),
    ("inspect", "folder"),
    ("preview_forget", "words"),
    ("forget", "answer_id"),
    ("forget", "source_ids"),  # it outlasts them, to say that they are gone
}


def test_every_payload_has_a_handler():
    assert set(PAYLOADS.values()) == {payload for spec in ACTORS for payload in spec.handlers}


@pytest.mark.parametrize("kind", sorted(set(PAYLOADS) - {"commit"}))
def test_a_payload_declares_each_id_that_it_holds(kind):
    fields = PAYLOADS[kind].model_fields
    texts = {n for n, f in fields.items() if f.annotation in (str, str | None, tuple[str, ...])}
    assert set(PAYLOADS[kind].refers_to) == {n for n in texts if (kind, n) not in NOT_SUBJECTS}


@pytest.mark.parametrize(
    ("payload", "left"),
    [
        (Index(source_ids=("a", "b")), Index(source_ids=("b",))),
        (Index(source_ids=("a",)), None),
        (Deliver(message_id="a"), None),
        (Deliver(message_id="ab"), Deliver(message_id="ab")),
        (StartRun(), StartRun()),
        (StartRun(task_id="a"), None),
        (Compose(desire_id="a", heard_seq=1, repeats_id="b"), None),
        (Compose(desire_id="b", heard_seq=1, repeats_id="a"), Compose(desire_id="b", heard_seq=1)),
    ],
)
def test_a_job_keeps_what_is_not_forgotten(payload, left):
    assert payload.without({"a"}) == left
