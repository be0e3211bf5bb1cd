"""An OpenAI-compatible chat endpoint with Kin's mind behind it.

`routes` handles HTTP, `schemas` defines the API's types, `completion` calls the model, `turns`
decides what is remembered, and `saving` writes it. `doubts` holds what may not be the owner's,
until `hindsight` can tell.
"""
