"""The tools that the model may call while it replies."""
