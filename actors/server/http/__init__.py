"""The HTTP `server`, its `guard`, and what the dashboard's and the endpoint's routes share."""
