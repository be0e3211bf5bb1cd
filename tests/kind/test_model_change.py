import pytest
from pydantic import SecretStr

from config import files
from config.models import DEEPSEEK_KEY, DEEPSEEK_URL, ModelRole, Models
from kind.errors import Invalid
from kind.home import Home
from kind.model_change import ModelChange, checked_address

OLD, NEW = "https://old.example/v1", "https://new.example/v1"
ENVIRON = {"OLD_KEY": "old", "OWN_KEY": "own"}
FIELDS = [f'base_url = "{OLD}"', 'name = "m"', 'api_key_env = "OLD_KEY"']
TABLE = "[model] # mine\n" + "\n".join(FIELDS) + "\nprice = {input = 1, output = 2}\n"
LAYOUTS = [
    "",
    TABLE,
    TABLE + '[contact]\nchannel = "local"\n[model.roles.audit]\neffort = "low"\n',
    TABLE + 'roles.audit.effort = "low"\n',
    TABLE + 'roles = {audit = {effort = "low"}}\n',
    "".join(f"model.{field}\n" for field in FIELDS) + 'language = "en"',
    f"model = {{{', '.join(FIELDS)}}}\n",
    '[model.roles.audit]\neffort = "low"\n',
    '[model.roles.reply]\neffort = "low"\n[contact]\n[model.roles.audit]\neffort = "low"\n',
]


def changed(path, text, role=None, url=NEW, key="new"):
    home = Home(path)
    home.create()
    home.settings.write_text(text)
    ModelChange(role, url, "n").save(key and SecretStr(key), home)
    models = files.load_settings(home.settings).model
    return {role: models.endpoint(role, ENVIRON, home.credentials) for role in ModelRole}


def brief(endpoint):
    key = endpoint.api_key and endpoint.api_key.get_secret_value()
    return endpoint.base_url, endpoint.name, key


@pytest.mark.parametrize("role", [None, ModelRole.REPLY])
@pytest.mark.parametrize("text", LAYOUTS)
def test_any_layout_is_changed_and_the_old_key_stays_behind(home, text, role):
    reply = changed(home, f"# top\n{text}", role, key=None)["reply"]
    assert (brief(reply), reply.price) == ((NEW, "n", None), None)
    saved = (home / "kin.toml").read_text()
    assert (saved.startswith("# top\n"), "# mine" in saved) == (True, "# mine" in text)


def test_roles_with_a_model_of_their_own_stay_at_their_address(home):
    roles = '[model.roles.audit]\nname = "big"\n[model.roles.review]\napi_key_env = "OWN_KEY"\n'
    now = changed(home, TABLE + roles)
    assert brief(now["reply"]) == (NEW, "n", "new")
    assert brief(now["audit"]) == (OLD, "big", "old")
    assert (brief(now["review"]), now["review"].price.output) == ((OLD, "m", "own"), 2)


def test_one_roles_deepseek_key_gives_the_others_no_model(home):
    now = changed(home, "", ModelRole.REPLY, DEEPSEEK_URL)
    assert [role for role, endpoint in now.items() if endpoint] == ["reply", "vision"]


def test_a_saved_key_beats_a_variable_and_goes_to_its_own_address_only(home):
    changed(home, "", url=DEEPSEEK_URL)
    folder = home / "credentials"
    assert brief(Models().endpoint(ModelRole.REPLY, {DEEPSEEK_KEY: "stale"}, folder))[2] == "new"
    for url in (NEW, "http://api.deepseek.com", f"{DEEPSEEK_URL}:8443", f"{DEEPSEEK_URL}/other"):
        assert Models(base_url=url, name="n").endpoint(ModelRole.REPLY, {}, folder).api_key is None


def test_a_pasted_address_is_trimmed():
    assert checked_address(f" {NEW}/chat/completions/ ") == NEW


@pytest.mark.parametrize("given", ["sk-secret", "https://me:secret@a.example", f"{NEW}?key=secret"])
def test_a_bad_address_is_refused_without_being_quoted(given):
    with pytest.raises(Invalid, match="an address") as refused:
        checked_address(given)
    assert "secret" not in str(refused.value)
