"""An OpenAI-compatible chat endpoint with Kin's mind behind it.

`routes` speaks HTTP in the `shapes` of that API, `answering` asks the model, and `turns` decides
what is remembered.
"""
