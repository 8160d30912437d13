"""Walk a view once, and write it as GitHub-flavoured Markdown."""

import re
from collections.abc import Callable
from functools import partial

from tureen._extract import markdown_syntax as syntax
from tureen._extract.grid import ROW_GROUPS, parse_count
from tureen._extract.markdown_blocks import MAX_DEPTH, Blocks, Container, List
from tureen._extract.markdown_emphasis import EMPHASIS, STRONG, STRUCK
from tureen._extract.markdown_inline import BREAK, CODE, IMAGE, Link, Run, inline_markdown
from tureen._extract.markdown_tables import arrange, data_grid
from tureen._extract.roles import (
    BLOCK,
    BOX,
    CODE_BLOCKS,
    HEADINGS,
    HIDDEN,
    INLINE,
    KEPT_TEXT,
    LINE_BREAK,
    LISTS,
    TEXT,
)
from tureen._extract.text import visible_text
from tureen._extract.visibility import View, collapse

_MARKS = {
    **dict.fromkeys(["b", "strong"], STRONG),
    **dict.fromkeys(["em", "i"], EMPHASIS),
    **dict.fromkeys(["del", "s", "strike"], STRUCK),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], CODE),
}
# Scripts and styles are seen only when they are the tag that was asked for.
_CODE_BLOCKS = CODE_BLOCKS | {"script", "style"}
_STRUCTURES = HEADINGS | LISTS | _CODE_BLOCKS | {"blockquote", "hr", "li", "table"}
_MEANINGFUL = _STRUCTURES | {"a", "img", *_MARKS}
_LANGUAGE_CLASS = (
    r"(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#.-]+)"
)
# How many rows to look through, around the start of some code, to learn what kind it is.
_NEARBY = 6

#: What to do at an element's end.
_Ending = Callable[[], object] | None


def markdown(view: View) -> str:
    if view.names[0] in ("tr", *ROW_GROUPS):
        view.names[0] = "table"
    writer = _Writer(view)
    writer.walk(0, len(view.names), 0, None)
    writer.end_block()
    return writer.blocks.markdown()


class _Writer:
    """Gathers runs of text, and makes a block of them at each block's edge."""

    def __init__(self, view: View, is_cell: bool = False) -> None:
        self.view = view
        self.blocks = Blocks()
        self._runs: list[Run] = []
        #: A cell is one line, so all of its structure becomes spaces.
        self._is_cell = is_cell
        self._heading_level = 0
        #: The list that an <li> would join, or None outside one.
        self._list: List | None = None
        self._stray_items = List()

    def walk(self, row: int, stop: int, marks: int, link: Link | None) -> None:
        view, runs = self.view, self._runs
        names, values, roles, sizes = view.names, view.values, view.roles, view.sizes
        stack: list[tuple[int, int, Link | None, _Ending]] = []
        end, edge = stop, self._edge
        while stack or row < stop:
            if row >= end:
                end, marks, link, ending = stack.pop()
                if ending is None:
                    continue
                if ending is not edge:
                    ending()
                elif runs:
                    edge(marks, link)
                continue
            role = roles[row]
            if role == TEXT:
                if runs or not values[row].isspace():
                    runs.append((values[row], marks, link))
            elif role == INLINE and names[row] not in _MEANINGFUL:
                pass
            elif role == BLOCK and names[row] not in _MEANINGFUL:  # Mostly <div>.
                if runs:
                    edge(marks, link)
                stack.append((end, marks, link, edge))
                end = row + sizes[row]
            elif role == HIDDEN:
                row += sizes[row] - 1
            elif role == KEPT_TEXT:
                self._add_lines(values[row], marks, link)
            elif role == LINE_BREAK:
                self._add_break(marks, link)
            elif (name := names[row]) in _STRUCTURES and not self._is_cell:
                stack.append((end, marks, link, self._start_structure(row, marks, link)))
                end = row + sizes[row]
                if name in _CODE_BLOCKS:
                    row = end - 1
            else:
                ending = None
                if role == BOX:
                    ending = partial(runs.append, (" ", marks & ~CODE, link))
                    ending()
                elif role != INLINE or name in _STRUCTURES:
                    ending = edge
                    if runs:
                        edge(marks, link)
                stack.append((end, marks, link, ending))
                end = row + sizes[row]
                if name == "a":
                    href, title = view.attribute(row, "href"), view.attribute(row, "title")
                    if target := syntax.target(href, title):
                        link = Link(target, marks)
                elif name == "img":
                    self._add_image(row, marks, link)
                elif name == "code" and self._is_code_block(row):
                    self._start_structure(row, marks, link)
                    row = end - 1
                else:
                    marks |= CODE if name in _CODE_BLOCKS else _MARKS.get(name, 0)
            row += 1

    def end_block(self) -> None:
        """Write the runs so far as a paragraph or a heading."""
        if self._runs and (text := self._take_runs()):
            if self._heading_level:
                self.blocks.add(syntax.heading(self._heading_level, text))
            else:
                self.blocks.add(syntax.escape_line_starts(text), is_paragraph=True)

    def _take_runs(self) -> str:
        text = inline_markdown(self._runs)
        self._runs.clear()
        return text

    def _edge(self, marks: int = 0, link: Link | None = None) -> None:
        """The start or end of a block that Markdown has no syntax for."""
        if self._is_cell or self._heading_level:
            self._runs.append((" ", marks, link))
        else:
            self.end_block()

    def _add_break(self, marks: int, link: Link | None) -> None:
        runs = self._runs
        while runs and runs[-1][0].isspace():
            runs.pop()
        if self._is_cell or self._heading_level or (runs and runs[-1][1] & BREAK):
            self._edge(marks, link)
        elif runs:
            runs.append(("", marks | BREAK, link))

    def _add_lines(self, text: str, marks: int, link: Link | None) -> None:
        for number, line in enumerate(text.split("\n")):
            if number:
                self._add_break(marks, link)
            if line:
                self._runs.append((line, marks, link))

    def _add_image(self, row: int, marks: int, link: Link | None) -> None:
        attribute = partial(self.view.attribute, row)
        source = attribute("src")
        if not source or source.startswith("data:"):  # A stand-in, until a script loads the image.
            source = attribute("data-src") or source
        target = syntax.target(source, attribute("title"))
        description = syntax.escape(collapse(attribute("alt")))
        if target or description:
            self._runs.append((f"![{description}]({target})", marks | IMAGE, link))

    def _start_structure(self, row: int, marks: int, link: Link | None) -> _Ending:
        self.end_block()
        self._heading_level = 0
        name = self.view.names[row]
        if name == "li":
            number = self.view.values[row].get("value")
            item = (self._list or self._stray_items).new_item(
                parse_count(number) if number else None
            )
            return self._enter(item, None)
        if name in LISTS:
            return self._start_list(row)
        if name in HEADINGS:
            self._heading_level = int(name[1])
            return self._end_heading
        if name == "blockquote":
            return self._enter(Container(), None)
        if name == "table":
            return self._start_table(row, marks, link)
        if name == "hr":
            # After a bullet, hyphens would make a rule of the whole line.
            self.blocks.add("___" if self.blocks.containers else "---")
        elif (code := visible_text(self.view, row)).strip():
            self.blocks.add(syntax.code_block(code, _language(self.view, row)))
        return self.end_block

    def _end_heading(self) -> None:
        self.end_block()
        self._heading_level = 0

    def _enter(self, container: Container | None, inner_list: List | None) -> _Ending:
        containers = self.blocks.containers
        depth, outer_list = len(containers), self._list
        if container and depth < MAX_DEPTH:
            containers.append(container)
        self._list = inner_list

        def leave() -> None:
            self.end_block()
            del containers[depth:]
            self._list = outer_list

        return leave

    def _start_list(self, row: int) -> _Ending:
        view, new = self.view, List()
        if view.names[row] == "ol":
            new.number = 1
            if "reversed" in view.values[row]:
                children = view.table.child_rows(row)
                new.number, new.step = sum(view.names[child] == "li" for child in children), -1
            if (start := parse_count(view.attribute(row, "start"))) is not None:
                new.number = start
        # A list that stands directly in another belongs to the item before it.
        item = self._list.last_item if self._list else None
        return self._enter(item if item and self.blocks.is_writing(item) else None, new)

    def _start_table(self, row: int, marks: int, link: Link | None) -> _Ending:
        view = self.view
        grid = data_grid(view, row)
        if grid is None:
            return self.end_block
        cells = _Writer(view, is_cell=True)

        def write_cell(cell: int) -> str:
            # The walk goes on through what is not in a cell, so a caption comes first.
            view.roles[cell] = HIDDEN
            cells.walk(cell + 1, cell + view.sizes[cell], marks, link)
            return cells._take_runs() if cells._runs else ""

        titles, rows = arrange(grid, write_cell)

        def write_table() -> None:
            self.end_block()
            for title in titles:
                self.blocks.add(syntax.escape_line_starts(title), is_paragraph=True)
            if rows:
                self.blocks.add(syntax.pipe_table(rows))

        return write_table

    def _is_code_block(self, row: int) -> bool:
        """Whether a <code> that no <pre> of the view holds keeps its lines apart all the same."""
        view = self.view
        if self._is_cell or (row and view.roles[row] == INLINE):
            return False
        return KEPT_TEXT in view.roles[row : row + min(view.sizes[row], _NEARBY)]


def _language(view: View, block: int) -> str:
    """The language that a code block, its <code> or a wrapper names."""
    inside = range(block + 1, block + min(view.sizes[block], _NEARBY))
    around = [row for row in range(max(block - _NEARBY, 0), block) if row + view.sizes[row] > block]
    for row in [*(row for row in inside if view.names[row] == "code"), block, *around[::-1]]:
        named = view.attribute(row, "data-lang") or view.attribute(row, "data-language")
        classes = f"lang-{named} {view.attribute(row, 'class')}"
        if found := re.search(_LANGUAGE_CLASS, classes):
            return found[1]
    # GitHub writes <pre lang="c"><code>. With no <code>, that is the language of the prose.
    has_code = any(view.names[row] == "code" for row in inside)
    named = view.attribute(block, "lang")
    return named if has_code and re.fullmatch(r"[\w+#]+", named) else ""
