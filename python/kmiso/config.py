"""The `config` attribute of a file."""

import re
from typing import Any

from .errors import InputError

Config = dict[str, Any]


def parse_config(text: str, origin: object) -> Config:
    import yaml

    class Loader(yaml.SafeLoader):
        """Follows YAML 1.2, as kmiso does, in reading 1e-05 as a number."""

    add_resolver: Any = Loader.add_implicit_resolver
    add_resolver("tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), None)
    try:
        config = yaml.load(text, Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{origin}: the attribute config is not valid YAML") from error
    if not isinstance(config, dict):
        raise InputError(f"{origin}: the attribute config holds no keys")
    return config


def look_up(config: Config, key: str, default: Any = None) -> Any:
    """The value of a dotted key, such as `eos.gm`."""
    node = config
    for part in key.split("."):
        if not isinstance(node, dict) or part not in node:
            return default
        node = node[part]
    return node
