from actors.services.outbox.channel_state import open_channel
from kind.channels.local import Local
from kind.mind.contact.receipts import SendOutcome
from kind.mind.outbox import Bubble

BUBBLE = Bubble(id="msg_1-1", message_id="msg_1", position=1, text="在吗")


def test_a_local_bubble_is_accepted_and_one_with_no_receipt_never_arrived():
    local = Local()
    assert local.send(BUBBLE).platform_id == "local:msg_1-1"
    assert local.reconcile(BUBBLE).outcome is SendOutcome.ABSENT


def test_a_channel_with_no_settings_does_not_open(rig):
    assert open_channel("webhook", rig().world) is None
