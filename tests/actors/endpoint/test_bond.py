def test_a_talk_through_the_endpoint_is_a_session(app):
    app.say("在吗")
    assert app.kin.call("bond")["xp"] == 5
