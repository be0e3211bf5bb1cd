"""The models that the settings name, with the keys that this shell or the home has for them."""

import os

from config.models import Endpoint, ModelRole, Models
from kind.cli import service_manager
from kind.home import Home


def endpoint_of(models: Models, role: ModelRole, home: Home) -> Endpoint | None:
    # These are the files that a service is handed.
    served = service_manager.current().serves(home)
    handed = {"CREDENTIALS_DIRECTORY": str(home.credentials)} if served else {}
    return models.endpoint(role, handed | dict(os.environ), home.credentials)


def endpoints_of(models: Models, home: Home) -> list[Endpoint]:
    return list(filter(None, (endpoint_of(models, role, home) for role in ModelRole)))
