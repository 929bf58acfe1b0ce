"""A value that holds while a method runs, in any thread that the method starts too."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Generic, TypeVar

T = TypeVar("T")


class Ambient(Generic[T]):
    """A new thread inherits no context variable, so it sees what the running methods set."""

    def __init__(self, name: str) -> None:
        self._own: ContextVar[T] = ContextVar(name)
        self._outermost: dict[object, T] = {}

    def candidates(self) -> list[T]:
        """This thread's value; or, if it has none, that of each method that is running."""
        try:
            return [self._own.get()]
        except LookupError:
            return list(self._outermost.copy().values())

    @contextmanager
    def holding(self, value: T) -> Iterator[None]:
        token, holder = self._own.set(value), object()
        if token.old_value is token.MISSING:
            self._outermost[holder] = value
        try:
            yield
        finally:
            self._outermost.pop(holder, None)
            self._own.reset(token)
