import pytest

from config.models import DEEPSEEK_KEY, DEEPSEEK_PRICE, ModelRole, Models, Price, secret

KEYS = {DEEPSEEK_KEY: "made-up-deepseek", "OWN_KEY": "made-up-own"}
OWN = {"base_url": "https://own.example/v1", "name": "own", "api_key_env": "OWN_KEY"}
LOCAL = {"base_url": "http://127.0.0.1:11434/v1", "name": "qwen3"}


@pytest.mark.parametrize("environ", [{}, {DEEPSEEK_KEY: " "}])
def test_with_no_key_the_rules_serve(environ):
    assert Models().endpoint(ModelRole.APPRAISE, environ) is None


@pytest.mark.parametrize(("role", "effort"), [("appraise", "high"), ("reply", "low")])
def test_a_deepseek_key_alone_is_enough(role, effort):
    endpoint = Models().endpoint(ModelRole(role), KEYS)
    assert (endpoint.provider, endpoint.dialect) == ("api.deepseek.com", "deepseek")
    assert endpoint.effort == effort
    assert endpoint.api_key.get_secret_value() == KEYS[DEEPSEEK_KEY]
    assert KEYS[DEEPSEEK_KEY] not in repr(endpoint)


def test_a_chosen_model_whose_key_is_missing_does_not_fall_back_to_the_rules():
    endpoint = Models(**OWN).endpoint(ModelRole.REPLY, {})
    assert (endpoint.api_key_env, endpoint.api_key) == ("OWN_KEY", None)


def test_a_role_inherits_what_it_does_not_set():
    models = Models(**OWN, roles={"reply": {"name": "small"}})
    reply, appraise = (models.endpoint(ModelRole(role), KEYS) for role in ("reply", "appraise"))
    assert (reply.name, appraise.name) == ("small", "own")
    assert (reply.base_url, reply.api_key) == (appraise.base_url, appraise.api_key)


def test_one_role_may_have_a_model_while_the_rules_serve_the_rest():
    models = Models(roles={"reply": LOCAL})
    assert [role for role in ModelRole if models.endpoint(role, {})] == ["reply", "vision"]


@pytest.mark.parametrize(
    "table",
    [
        LOCAL,
        {"roles": {"reply": LOCAL}},
        {**OWN, "roles": {"reply": LOCAL}},
        {"api_key_env": DEEPSEEK_KEY, "roles": {"reply": LOCAL}},
        {"base_url": "https://api.deepseek.com.example", "name": "deepseek-flash"},
    ],
)
def test_a_key_is_never_passed_to_another_server(table):
    assert Models(**table).endpoint(ModelRole.REPLY, KEYS).api_key is None


def test_a_systemd_credential_serves_where_the_environment_has_no_key(tmp_path):
    (tmp_path / "OWN_KEY").write_text("from-file\r\n", encoding="utf-8-sig")
    environ = {"CREDENTIALS_DIRECTORY": str(tmp_path)}
    assert secret("OWN_KEY", environ).get_secret_value() == "from-file"
    assert secret("OWN_KEY", environ | KEYS).get_secret_value() == KEYS["OWN_KEY"]
    assert secret("OTHER_KEY", environ) is None


PRICE = {"input": 1, "output": 2}


@pytest.mark.parametrize(
    ("settings", "price"),
    [
        ({}, DEEPSEEK_PRICE),
        ({"name": "deepseek-v4-pro"}, None),
        (OWN | {"name": "deepseek-flash"}, None),
        ({"price": PRICE}, Price(**PRICE)),
        (OWN | {"price": PRICE, "roles": {"reply": {"effort": "low"}}}, Price(**PRICE)),
        (OWN | {"price": PRICE, "roles": {"reply": {"name": "small"}}}, None),
        (OWN | {"price": PRICE, "roles": {"reply": LOCAL | {"name": "own"}}}, None),
        (OWN | {"roles": {"reply": {"price": PRICE}}}, Price(**PRICE)),
    ],
)
def test_a_price_belongs_to_one_model_on_one_server(settings, price):
    endpoint = Models(**settings).endpoint(ModelRole.REPLY, KEYS)
    assert (endpoint.price, endpoint.half_price_off_peak) == (price, price is DEEPSEEK_PRICE)


@pytest.mark.parametrize("price", [{"input": 1}, {"input": -1, "output": 1}, 0.3])
def test_half_a_price_or_a_negative_one_is_refused(price):
    with pytest.raises(ValueError, match="price"):
        Models(price=price)
