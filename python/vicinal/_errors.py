"""The library's errors as exceptions."""

from ._core import Status


class IdError(ValueError, KeyError):
    """An id or a vertex index is unknown, or an id is in use already."""

    __str__ = ValueError.__str__


_KINDS: dict[Status, type[Exception]] = {
    Status.ID: IdError,
    Status.MEMORY: MemoryError,
    Status.FILE: OSError,
    Status.UNSYNCED: OSError,
    Status.BUSY: BlockingIOError,
}


def at_index(error: Exception, index: int) -> Exception:
    """Gives the exception the position of the item at fault, as its attribute `index`."""
    vars(error)["index"] = int(index)
    return error


def exception_for(status: Status, index: int, message: bytes) -> Exception:
    # A long path may have been cut within a character.
    return at_index(_KINDS.get(status, ValueError)(message.decode(errors="replace")), index)
