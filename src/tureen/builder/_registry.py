"""Find a builder by its features."""

from collections import defaultdict
from typing import Any

from tureen._support import warn
from tureen.builder._base import TreeBuilder
from tureen.exceptions import FeatureNotFound


class TreeBuilderRegistry:
    """A list of builder classes, the most recently registered first."""

    def __init__(self, entry_point_group: str | None = None) -> None:
        self.builders: list[type[TreeBuilder]] = []
        self.builders_for_feature: dict[str, list[type[TreeBuilder]]] = defaultdict(list)
        self._unread_group = entry_point_group

    def register(self, treebuilder_class: type[TreeBuilder]) -> None:
        """Add a builder class, ahead of those that are already here."""
        self._add(treebuilder_class, 0)

    def lookup(self, *features: str) -> type[TreeBuilder] | None:
        """Return the preferred builder that has all of these features, or None."""
        found = self._first_with(features)
        if found is None and self._unread_group:
            self._load_entry_points()
            found = self._first_with(features)
        return found

    def _require(self, features: tuple[str, ...]) -> type[TreeBuilder]:
        found = self.lookup(*features)
        if found is not None:
            return found
        available = "; ".join(
            f"{builder.NAME} ({', '.join(f for f in builder.features if f != builder.NAME)})"
            for builder in self.builders
        )
        raise FeatureNotFound(
            f"No tree builder has the features {', '.join(map(repr, features))}. "
            f"The builders, with their other features, are: {available}."
        )

    def _first_with(self, features: tuple[str, ...]) -> type[TreeBuilder] | None:
        candidates = self.builders_for_feature.get(features[0], ()) if features else self.builders
        for builder in candidates:
            if len(features) < 2 or set(features) <= set(builder.features):
                return builder
        return None

    def _add(self, builder: Any, position: int) -> None:
        self.builders.insert(position, builder)
        for feature in builder.features:
            self.builders_for_feature[feature].insert(position, builder)

    def _load_entry_points(self) -> None:
        """These go last, so that installing a package changes no answer that there already was."""
        from importlib.metadata import entry_points

        for entry in entry_points(group=self._unread_group or ""):
            try:
                self._add(entry.load(), len(self.builders))
            except Exception as error:
                warn(f"The tree builder {entry.value} did not load: {error!r}", RuntimeWarning)
        self._unread_group = None


#: The registry that `BeautifulSoup` uses.
builder_registry = TreeBuilderRegistry("tureen.builders")
