"""Turn bytes into text, and characters into references. Nothing here knows about trees."""

from tureen._support import publish
from tureen.dammit._detector import EncodingDetector
from tureen.dammit._entities import EntitySubstitution
from tureen.dammit._unicode import UnicodeDammit

__all__ = ["EncodingDetector", "EntitySubstitution", "UnicodeDammit"]

publish(__name__, EncodingDetector, EntitySubstitution, UnicodeDammit)
