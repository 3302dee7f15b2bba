"""Locks at which threads take turns, and which a forked child finds free."""

import os
from threading import Lock
from weakref import WeakSet


class Turns:
    """If a thread was in the library at the fork, the child's calls on its context fail, rather than wait."""

    def __init__(self) -> None:
        self.lock = Lock()
        _all.add(self)


_all: WeakSet[Turns] = WeakSet()


def _free_all() -> None:
    for turns in _all:
        turns.lock = Lock()


os.register_at_fork(after_in_child=_free_all)
