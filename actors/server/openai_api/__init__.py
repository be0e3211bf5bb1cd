"""An OpenAI-compatible chat endpoint with Kin's mind behind it.

`routes` handles HTTP, `schemas` defines the API's types, `completion` calls the model, and `turns`
decides what is remembered.
"""
