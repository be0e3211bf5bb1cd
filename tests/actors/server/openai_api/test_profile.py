def test_the_profile_is_in_the_part_of_the_prompt_that_stays_the_same(app, upstream):
    app.kin.call("profile.add", id="line", text="Allergic to peanuts")
    upstream.script += ["Hello", "Sure"]
    app.say("Good morning")
    app.kin.tick(hours=1)
    app.say("Good morning", "Hello", "Tell me a joke")
    first, second = (each["messages"][0]["content"] for each in upstream.requests)
    stable, found, _ = first.partition("Allergic to peanuts")
    assert found
    assert second.startswith(stable + found)
