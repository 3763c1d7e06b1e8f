"""How a caller has long loops run: what shows their progress, and whether other cores share the work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple


class Progress(NamedTuple):
    """`for paper in progress(papers, "Marking")` shows a loop. `progress.map(mark, papers, "Marking")` may share it."""

    show: Callable[[Sequence[Any], str], Iterable[Any]] = lambda items, description: items
    share: Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]] = map

    def __call__[T](self, items: Sequence[T], description: str) -> Iterable[T]:
        return self.show(items, description)

    def map[T, R](self, work: Callable[[T], R], items: Sequence[T], description: str) -> Iterator[R]:
        results = self.share(work, items)
        return (result for _, result in zip(self.show(items, description), results, strict=True))


quietly = Progress()
