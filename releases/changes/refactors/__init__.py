"""Refactors that are sure to change nothing. The baseline's Python is read as if it had been through them too."""

import ast
from collections.abc import Container, Sequence

from releases.changes.refactors.extractions import follow_extractions
from releases.changes.refactors.renames import rename, renames
from releases.changes.refactors.syntax import Parse, parsed
from replay.sources.trees import File


class Refactors:
    def __init__(self, parse: Parse, before: Sequence[File] = (), after: Sequence[File] = ()) -> None:
        self._parse, self.renamed = parse, renames(before, after, parse)
        self._edited = dict(parsed({*after} - {*before}, parse))

    def apply(self, file: File, own: Container[str]) -> ast.Module:
        """It rewrites the tree that `parse` keeps. `own` are the names of the source's modules."""
        module = rename(self._parse(file), self.renamed, own)
        if file.name in self._edited:
            follow_extractions(module, self._edited[file.name])
        return module
