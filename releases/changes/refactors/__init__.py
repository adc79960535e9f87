"""Refactors that are sure to change nothing. The baseline's Python is read as if it had been through them too."""

import ast
from collections.abc import Container, Sequence

from releases.changes.refactors.extractions import follow_extractions
from releases.changes.refactors.renames import rename, renames
from releases.changes.refactors.syntax import parsed
from replay.sources.trees import File


class Refactors:
    def __init__(self, before: Sequence[File] = (), after: Sequence[File] = ()) -> None:
        self.renamed = renames(before, after)
        old = {file.name: file.content for file in before}
        self._edited = {file.name: file.content for file in after if old.get(file.name) != file.content}

    def apply(self, file: str, module: ast.Module, own: Container[str]) -> ast.Module:
        """`own` are the names of the source's modules."""
        rename(module, self.renamed, own)
        for edited in parsed([self._edited[file]] if file in self._edited else []):
            follow_extractions(module, edited)
        return module
