import re
from pathlib import Path
from typing import get_args

import actors
from actors.registry import ACTORS, MODEL_ACTORS
from actors.runtime.payloads import PAYLOADS
from actors.server.methods import HANDLERS
from config.channels import CHANNELS, PLATFORMS, ChannelName, Channels
from config.models import ModelRole
from kind import job_names
from kind.channels import BOTS
from kind.protocol import METHODS


def test_the_folder_listing_names_the_ten_actors():
    listed = {path.stem for path in Path(actors.__file__).parent.glob("[a-z]*")}
    start_up = {"entry", "main", "daemon", "registry"}
    others = start_up | {"metrics_reference", "runtime", "services", "server"}
    assert sorted(listed - others) == sorted(spec.name for spec in ACTORS)
    assert len(ACTORS) == 10


def test_each_actor_handles_the_payloads_that_are_addressed_to_it():
    for spec in ACTORS:
        assert {payload.actor for payload in spec.handlers} == {spec.name}


def test_each_actor_role_and_job_has_a_plain_name():
    assert job_names.ACTORS.keys() == {payload.actor for payload in PAYLOADS.values()}
    assert job_names.ROLES.keys() == set(ModelRole)
    assert job_names.JOBS.keys() == PAYLOADS.keys()


def test_each_model_role_has_an_actor_and_each_method_a_handler():
    assert set(MODEL_ACTORS) == set(ModelRole)
    assert set(HANDLERS) == set(METHODS)


def test_each_channel_has_its_row_its_settings_and_its_adapter():
    assert set(CHANNELS) == set(get_args(ChannelName))
    assert {name for name in CHANNELS if CHANNELS[name].needs_setup} == set(Channels.model_fields)
    assert set(BOTS) == set(PLATFORMS)
    for name, bot in BOTS.items():
        assert bot.CREDENTIALS
        assert re.search("[a-z]", bot.SETUP_GUIDE.say("en", url=""))
        assert ("send_file" in vars(bot)) == (CHANNELS[name].files == "upload")
        assert ("send_voice" in vars(bot)) == CHANNELS[name].voice
