import pytest

from actors.services.commands.dispatch import HANDLERS
from kind.mind.chat_commands import CHINESE_NAMES, COMMANDS, read


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("/help", ("help", "", None)),
        (" /Retry \n", ("retry", "", None)),
        ("／undo", ("undo", "", None)),
        ("/why?", ("why", "", None)),
        ("/help@kin_bot", ("help", "", None)),
        ("/start from-a-link", ("start", "from-a-link", None)),
        ("/forget  the blood test", ("forget", "the blood test", None)),
        ("／帮助", ("help", "", "zh")),
        ("/為什麼？", ("why", "", "zh")),
        ("/忘掉体检", ("forget", "体检", "zh")),
        ("/忘掉：体检", ("forget", "体检", "zh")),
        ("/暂停\u3000两小时", ("pause", "两小时", "zh")),
    ],
)
def test_a_command_is_read(text, command):
    assert read(text) == command


@pytest.mark.parametrize(
    "text",
    [
        *("/", "/s", "//help", "/ help", "help", "try /help", "/helpful", "/微笑"),
        *("/usr/bin/env", "/help/index.html", "/profile.d", "/forget/me", "/忘记密码/说明.txt"),
        *("/why is the sky blue?", "/undo is a command in vim", "/提醒我明天买菜"),
    ],
)
def test_a_message_that_only_begins_with_a_slash_is_none(text):
    assert read(text) is None


def test_each_command_has_a_chinese_name_and_a_handler():
    assert set(CHINESE_NAMES) == set(HANDLERS) == {"start", *COMMANDS}
