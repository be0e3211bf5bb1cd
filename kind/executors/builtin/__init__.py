"""The built-in executor's tools. The text of a `KinError` that one raises goes to the model."""
