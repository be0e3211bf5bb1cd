def test_a_talk_through_the_endpoint_is_a_session(app):
    app.say("在吗")
    assert app.kin.call("bond")["xp"] == 5


def test_a_host_that_names_its_messages_like_the_endpoints_starts_none(app):
    app.kin.hear("在吗", id="endpoint:1", channel="endpoint")
    assert app.kin.call("bond")["xp"] == 0
