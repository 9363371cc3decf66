"""Pickling for the classes that wrap an object of the library."""

from abc import ABC, abstractmethod
from typing import Any


class Pickled(ABC):
    """Also keeps the attributes that a user or a subclass has added."""

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        attributes = {name: value for name, value in vars(self).items() if name not in ("_core", "_lock")}
        return attributes, self._save()

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        vars(self).update(state[0])
        self._load(state[1])

    @abstractmethod
    def _save(self) -> dict[str, Any]:
        """What `_load` needs to make the library's object again."""

    @abstractmethod
    def _load(self, state: dict[str, Any]) -> None: ...
