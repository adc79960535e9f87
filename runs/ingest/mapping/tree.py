"""The shape of a trace: which span is inside which, which ones are the agent's work, and whether it crashed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from runs.ingest.mapping.conventions import Kind, error_of, kind_of, tool_name
from runs.ingest.mapping.spans import Span
from runs.ingest.mapping.tool_spans import call_of
from runs.ingest.mapping.values import as_object

_CONTROL_FLOW = re.compile(r"\b(GraphInterrupt|ParentCommand|CallDeferred|ApprovalRequired)\b")
"""Frameworks raise these to pause or hand over."""
_PLUMBING = ("http.", "db.", "rpc.", "messaging.")
_MAX_ANCESTORS = 100


@dataclass(slots=True, eq=False)
class Node:
    span: Span
    kind: Kind
    parent: "Node | None" = None
    within: "Node | None" = None
    """The nearest model or tool call that this is part of."""
    inner_models: list["Node"] = field(default_factory=list)
    twin: Span | None = None
    """The same tool call, as another instrumentation traced it inside this span."""

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        for _ in range(_MAX_ANCESTORS):
            if node is None:
                return
            yield node
            node = node.parent

    def enclosing_call(self) -> "Node | None":
        for node in self.ancestors():
            if node.kind in ("model", "tool"):
                return node
        return None


class Tree:
    def __init__(self, spans: Sequence[Span]) -> None:
        """`spans` are in order of time."""
        self.nodes = [Node(span, kind_of(span)) for span in spans]
        by_id = {node.span.id: node for node in reversed(self.nodes)}
        for node in self.nodes:
            node.parent = by_id.get(node.span.parent)
            if node in node.ancestors():  # they go round in a circle
                node.parent = None
        for outer, inner in pairwise(node for node in self.nodes if node.kind == "model"):
            if outer.parent and _is_same_call(outer.span, inner.span):
                inner.parent = outer
        for node in self.nodes:
            node.within = node.enclosing_call()
            if node.kind == "model" and node.within and node.within.kind == "model":
                node.within.inner_models.append(node)
            elif node.within and _repeats(node):
                node.within.twin = node.span
        self.tops = [node for node in self.nodes if node.parent is None]
        self.root = next((node for node in self.tops if node.span.is_root), self.tops[0] if self.tops else None)

    @property
    def partial(self) -> bool:
        """The root never came or never ended, or a span in the middle is missing."""
        if self.root is None or (self.root.span.start and not self.root.span.end):
            return True
        return not all(node.span.is_root or node.span.remote_parent for node in self.tops)

    def work(self) -> list[Node]:
        """Each call once, though several instrumentations may have traced it, one inside the other."""
        return [node for node in self.nodes if node.kind != "other" and not node.inner_models and not _repeats(node)]

    def frame(self, *, at_end: bool = False) -> list[Node]:
        """The spans around the agent's first call, or its last, outermost first. They hold its input and its reply."""
        calls = [node for node in self.nodes if node.kind in ("model", "tool")]
        if not calls:
            around = self.nodes[:20]
        elif not at_end:
            around = [*calls[0].ancestors()][::-1]
        else:
            last = max(calls, key=lambda node: node.span.end)
            # What a span around the last tool alone gives is that tool's result, and no reply.
            around = [node for node in last.ancestors() if last.kind == "model" or node in calls[0].ancestors()][::-1]
        root = [self.root] if self.root and self.root.span.is_root and self.root not in around else []
        return [node for node in (*root, *around) if node.kind == "other"]

    def crash(self, *, replied: bool) -> str | None:
        """The error of the root, or the last one that the agent did not get past. A tool's error is the tool's."""
        failed = [node for node in self.nodes if node.span.error is not None and not _is_control_flow(node)]
        if not failed:
            return None
        calls = [node for node in self.nodes if node.kind in ("model", "tool") and node.span.error is None]
        last = max(calls, key=lambda node: node.span.end, default=None)
        retried = {node.span.name: node.span.start for node in self.nodes if node.span.error is None}
        for node in failed:
            span = node.span
            went_on = last is not None and span.end < last.span.end and node not in last.ancestors()
            got_past = went_on or retried.get(span.name, -1) >= span.end > span.start
            contained = node.kind == "tool" or bool(node.within and not _failed_model(node.within))
            plumbing = replied and node.kind == "other" and any(key.startswith(_PLUMBING) for key in span.attributes)
            if (node is self.root and span.is_root) or not (got_past or contained or plumbing):
                details = (error_of(each.span) for each in (node, *failed[::-1]))
                return next(filter(None, details), f"The span {span.name!r} ended with an error.")
        return None


def _is_same_call(outer: Span, inner: Span) -> bool:
    """Whether a provider's own span belongs inside an instrumentation's, which did not make itself the parent."""
    if inner.parent != outer.parent or inner.end > outer.end:
        return False
    one, other = (span.attributes.get("gen_ai.response.id") for span in (outer, inner))
    return one == other and (one is not None or None not in (outer.error, inner.error))


def _repeats(node: Node) -> bool:
    """Whether this is its enclosing call, traced again. Either span may leave arguments out, but none may differ."""
    outer = node.within
    if node.kind != "tool" or outer is None or outer.kind != "tool":
        return False
    if tool_name(outer.span).split()[-1:] != tool_name(node.span).split()[-1:]:
        return False
    one, other = (as_object(call_of(each.span).arguments) for each in (outer, node))
    return all(str(one[name]) == str(other[name]) for name in one.keys() & other.keys())


def _failed_model(node: Node) -> bool:
    return node.kind == "model" and node.span.error is not None


def _is_control_flow(node: Node) -> bool:
    return bool(_CONTROL_FLOW.search(error_of(node.span) or "", endpos=200))
