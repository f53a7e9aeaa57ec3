"""Keys that were typed into `setup`. Each is stored under the address that it was typed for, and goes nowhere else."""

import json
from contextlib import suppress
from pathlib import Path

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.folders import user_file

STORED_KEY = "what `commitwright setup` stored, which its --key-stdin replaces"

_SERVICE = "commitwright"
_FORMAT = 1
_OWNER_ONLY = 0o600


def keys_file() -> Path:
    """It also notes, with null, which keys are in the keyring, so that only their users wait for its import."""
    return user_file().with_name("keys.json")


def has_stored_key(address: str) -> bool:
    """Does not open the keyring."""
    return address in _read()


def stored_key(address: str) -> str | None:
    keys = _read()
    if address not in keys or keys[address]:
        return keys.get(address)
    try:
        import keyring

        return keyring.get_password(_SERVICE, address)
    except Exception as error:  # each of its back ends has errors of its own
        cause = f"the key for {address} is in the system keyring, which cannot be read ({type(error).__name__})"
        raise CommitwrightError(f"{cause}: unlock it, or run `commitwright setup` again") from None


def store_key(address: str, key: str) -> str:
    """Returns where it went."""
    keys, in_keyring = _read(), False
    with suppress(Exception):  # a server or a container seldom has a keyring
        import keyring

        keyring.set_password(_SERVICE, address, key)
        in_keyring = keyring.get_password(_SERVICE, address) == key
    keys[address] = None if in_keyring else key
    with disk.replacing(keys_file()) as partial:
        partial.touch(_OWNER_ONLY)
        partial.write_text(json.dumps({"format": _FORMAT, "keys": keys}, indent=2), encoding="utf-8")
    return "the system keyring" if in_keyring else f"{keys_file()}, which only you can read"


def _read() -> dict[str, str | None]:
    if not keys_file().is_file():
        return {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(disk.read_text(keys_file(), megabytes=1))
        if stored["format"] == _FORMAT and all(isinstance(key, str | None) for key in stored["keys"].values()):
            return dict(stored["keys"])
    raise CommitwrightError(f"{keys_file()} cannot be read: move it away, and run `commitwright setup` again")
