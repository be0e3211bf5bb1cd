import re

import pytest

from config import files
from config.files import ConfigError
from config.settings import Settings


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        path = tmp_path / "kin.toml"
        path.write_bytes(text.encode(encoding))
        return files.load_settings(path)

    return load


def test_no_file_and_the_template_both_give_the_defaults(load, tmp_path):
    assert files.load_settings(tmp_path / "none.toml") == Settings()
    assert load(files.template("kin.toml")) == load(files.template("kin.zh.toml")) == Settings()


def test_a_file_saved_on_windows_reads_the_same(load):
    text = 'language = "en"\n[safety]\nhelp = """打给\n妈妈"""\n'
    assert load(text.replace("\n", "\r\n"), "utf-8-sig") == load(text) != Settings()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named_as_the_cause(load, encoding):
    with pytest.raises(ConfigError, match=r"kin\.toml: not UTF-8"):
        load("# 设置", encoding)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("language = zh", 'line 1, column 12); put text in "quotes"'),
        ("language = “zh”", "use straight quotes"),
        ('language = "zh”\ntimezone = "UTC"', "use straight quotes"),
        ('safety.help = """call\nher”””', "curly"),
        ('language ＝ "zh"', "English keyboard"),
        ("【contact】", "English keyboard"),
        ('language =\u3000"zh"', "wide or invisible space"),
        ('language: "zh"', "write = between"),
        ("affect.flirting = True", "lower case"),
        ('safety.help = "C:\\Users"', "single quotes"),
        ('language = "zh"\nlanguage = "en"', "set twice"),
        ('[contact]\ndaily_limit = 3\n[contact]\nchannel = "host"', "both under one"),
        ('```toml\nlanguage = "zh"\n```', "remove the ```"),
        pytest.param("a = " + "[" * 5000, "recursion", id="deep"),
        ('langauge = "zh"', "langauge: unknown key (did you mean language?)"),
        ("daily_limit = 3", "daily_limit: unknown key in this table"),
        ('timezone = "Beijing"', 'timezone: "Beijing" is not a time zone'),
        ('timezone = "Asia"', 'timezone: "Asia" is not a time zone'),
        ('contact.quiet_hours = "night"', "contact.quiet_hours: write a span"),
        ('contact.quiet_hours = "00:00-24:00"', "starts where it ends"),
        ('contact.channel = "webhook"', "channels.webhook.url is not set"),
        ("affect.baselines.mood = 101", "affect.baselines.mood: "),
        ("affect.half_life_hours.mood = 0", "affect.half_life_hours.mood: "),
        ("appraisal.threshold = nan", "appraisal.threshold: "),
        ('web.listen = "9730"', "web.listen: write a host and a port"),
        ('model.base_url = "localhost:11434"', "model.base_url: write an address"),
        ('model.base_url = "http://localhost:11434"', "needs the model's name"),
        pytest.param("#" * (files.MAX_BYTES + 1), "larger than 1 MiB", id="huge"),
    ],
)
def test_a_fault_is_named_by_file_key_and_cause(load, text, fault):
    with pytest.raises(ConfigError, match=r"^kin\.toml: ") as refused:
        load(text)
    assert fault in str(refused.value)
    assert not re.search("[a-z]{2,} [a-z]{2,}", refused.value.say("zh").replace("kin pause", ""))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nlanguage = “zh”", '第 2 行第 12 列写法不对：请用英文引号 "，不要用中文引号'),
        ("[web]\n[web]\n", "第 2 行第 5 列写法不对：这个 [标题] 写了两次，请把两处的内容并到一起"),
        ('language = "zh\n', "第 1 行第 15 列写法不对：文字缺了结尾的引号"),
        ('langauge = "zh"', "langauge：没有这一项（是不是 language？）"),
        ('language = "fr"', "language：只能是 'zh' 或 'en'"),
        ("affect.baselines.mood = 101", "affect.baselines.mood：不能大于 100"),
        ('contact.daily_limit = "三"', "contact.daily_limit：要写整数"),
        ('timezone = "{x}"', 'timezone："{x}" 不是时区的名字，请写成 "Asia/Shanghai" 这样'),
        ('web.listen = "a:b"', "web.listen：主机或端口写得不对；端口是 65535 以内的数字"),
    ],
)
def test_a_fault_is_told_in_chinese(load, text, said):
    with pytest.raises(ConfigError) as refused:
        load(text)
    assert refused.value.say("zh") == f"kin.toml：{said}"


def test_all_faults_are_told_at_once(load):
    with pytest.raises(ConfigError, match=r"language: .*; timezone: "):
        load('language = "fr"\ntimezone = "Paris"')


def test_a_key_pasted_in_place_of_its_name_is_refused_and_not_repeated(load):
    with pytest.raises(ConfigError, match=r"model\.api_key_env") as refused:
        load('model.api_key_env = "sk-made-up"')
    assert "sk-made-up" not in str(refused.value) + refused.value.zh


@pytest.mark.parametrize("typed", ["22:30-07:00", "22：30～7：00", " 22:30 – 07:00 "])
def test_quiet_hours_are_read_as_people_type_them(load, typed):
    assert str(load(f'contact.quiet_hours = "{typed}"').contact.quiet_hours) == "22:30-07:00"


def test_the_shipped_persona_serves_until_the_owner_writes_one(tmp_path):
    path = tmp_path / "persona.toml"
    assert files.load_persona(path, "zh").character != files.load_persona(path, "en").character
    path.write_text('name = "小满"', encoding="utf-8")
    assert files.load_persona(path, "zh").name == "小满"
