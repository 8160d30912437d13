"""Lay out finished blocks inside list items and quotes (GFM, 5)."""

from typing import Final

from tureen._extract.view.lists import Numbering

# Every line repeats its containers' prefixes, so without a limit the output would be quadratic.
MAX_DEPTH: Final = 32


class List:
    """A list as it is written. `next_number` is the one that a renderer would show next."""

    __slots__ = ("next_number", "numbering", "symbol")

    def __init__(self, numbering: Numbering | None = None) -> None:
        self.numbering = numbering
        self.symbol = ""
        self.next_number = 0

    def new_item(self, label: str, tick: str) -> "Container":
        """Markdown has no letters or negative numbers, so those follow a bullet."""
        is_number = label.isdecimal() and len(label) < 10
        item = Container(self, int(label) if is_number else None)
        item.tick = f"{tick} {label}.".lstrip() if label and not is_number else tick
        return item


class Container:
    """An item of a list, or else a quote. It is written when its first block is."""

    __slots__ = ("indent", "list", "number", "tick")

    def __init__(self, of_list: List | None = None, number: int | None = None) -> None:
        self.list, self.number = of_list, number
        #: What starts its later lines, with its ancestors' part. None until it is written.
        self.indent: str | None = None
        #: "[x]" or "[ ]" in a task list (5.3), or a label such as "b.".
        self.tick = ""


class Blocks:
    """The document so far. `containers` is the stack that the next block goes in."""

    def __init__(self) -> None:
        self.containers: list[Container] = []
        self._parts: list[str] = []
        self._previous: list[Container] = []
        self._after_paragraph = False

    def markdown(self) -> str:
        return "".join(self._parts[1:])

    def last_item(self, of_list: List | None) -> Container | None:
        """A list's item, if the last block went in one, so that the next block still can."""
        items = [item for item in self._previous if of_list and item.list is of_list]
        return items[0] if items else None

    def add(self, block: str, is_paragraph: bool = False) -> None:
        containers = self.containers
        if containers:
            for depth, container in enumerate(containers):
                if container.tick:
                    tick, container.tick = container.tick, ""
                    if is_paragraph and container is containers[-1]:
                        block = f"{tick} {block}"
                    else:  # A tick must start a paragraph of its own item.
                        self.containers = containers[: depth + 1]
                        self.add(tick, is_paragraph=True)
                        self.containers = containers
            self._add_inside(block)
        else:
            self._parts += "\n\n", block
        self._previous, self._after_paragraph = containers[:], is_paragraph

    def _add_inside(self, block: str) -> None:
        containers = self.containers
        written = len(containers)
        while written and containers[written - 1].indent is None:
            written -= 1
        first = indent = (containers[written - 1].indent or "") if written else ""
        is_tight = written < len(containers) and self._is_tight(written)
        separator = "\n" if is_tight else f"\n{indent.rstrip()}\n"
        for container in containers[written:]:
            marker = self._marker(container, written)
            first += marker
            indent = container.indent = indent + (" " * len(marker) if container.list else marker)
        if "\n" in block:
            head, *lines = block.split("\n")
            blank = indent.rstrip()
            block = "\n".join([head, *(indent + line if line else blank for line in lines)])
        self._parts += separator, first + block

    def _is_tight(self, depth: int) -> bool:
        """Whether the new container at a depth can do without a blank line before it."""
        new, previous = self.containers[depth], self._previous
        if new.list is None:
            return False
        if depth < len(previous):
            return previous[depth].list is new.list
        # 5.2: a numbered list can interrupt a paragraph only if it starts at 1.
        is_sublist = depth > 0 and previous[-1].list is not None
        return is_sublist and self._after_paragraph and new.number in (None, 1)

    def _marker(self, container: Container, depth: int) -> str:
        of_list = container.list
        if of_list is None:
            return "> "
        number = container.number
        usual, other = ("-", "*") if number is None else (".", ")")
        if of_list.symbol not in (usual, other) or (number or 0) != of_list.next_number:
            # Only a change of symbol keeps two lists in a row apart, or lets a number jump.
            is_next = container is self.containers[depth] and depth < len(self._previous)
            neighbour = self._previous[depth].list if is_next else None
            of_list.symbol = other if neighbour and neighbour.symbol == usual else usual
        of_list.next_number = 0 if number is None else number + 1
        return f"{of_list.symbol} " if number is None else f"{number}{of_list.symbol} "
