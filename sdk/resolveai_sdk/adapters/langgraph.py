"""LangGraph: the checkpoints that a turn starts from, pending interrupts included.

A replay gets a checkpointer in memory that starts from them, and never touches the real one.
"""

import copy
import functools
from collections.abc import Mapping
from typing import Any

from langchain_core.runnables.config import ensure_config, merge_configs
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple, empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Send

from resolveai_sdk import snapshots
from resolveai_sdk.adapters import langgraph_store
from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import player, trial, unreplayable
from resolveai_sdk.spans import Function
from resolveai_sdk.values import RECORD_FIELDS

KIND = "langgraph"
LATEST, DELTAS = "checkpoint:", "deltas:"
"""A part's name is one of these, then the namespace of its graph or subgraph."""
_ENTRANCES = {"stream": 1, "get_state": 0, "get_state_history": 0, "bulk_update_state": 0}
"""With the position of their `config`."""


def fit(pregel: Any) -> None:
    RECORD_FIELDS[Send] = list(Send.__slots__)
    if hasattr(pregel.Pregel, "_resolve_checkpointer"):
        around(pregel.Pregel, "_resolve_checkpointer")(_resolve)
    else:  # Up to 1.2.0, each public method chooses its checkpointer.
        for name in _ENTRANCES:
            for each in (name, f"a{name}"):
                around(pregel.Pregel, each)(functools.partial(_enter, _ENTRANCES[name]))


def _resolve(original: Function, graph: Any, config: Any) -> Any:
    return _saver_for(graph, original(graph, config), config)


def _enter(position: int, original: Function, graph: Any, *args: Any, **options: Any) -> Any:
    config = merge_configs(
        graph.config, ensure_config(args[position] if len(args) > position else options.get("config"))
    )
    if (saver := _saver_for(graph, graph.checkpointer, config)) is not graph.checkpointer:
        graph = copy.copy(graph)
        graph.checkpointer = saver
    return original(graph, *args, **options)


def _saver_for(graph: Any, saver: Any, config: Any) -> Any:
    if graph.store is not None:
        langgraph_store.intercept(type(graph.store))
    if isinstance(saver, BaseCheckpointSaver):
        if player():
            if isinstance(saver, InMemorySaver):
                snapshots.held_in_memory(saver)
            saver = trial.setdefault((KIND, "saver"), Restored(serde=saver.serde))
            saver.load(config.get("configurable", {}).get("thread_id"))
        _watch(type(saver))
    return saver


def _watch(saver: type) -> None:
    """Keep what the graph reads anyway, so that recording costs the database nothing."""
    for name, keep in {"get_tuple": _keep_checkpoint, "get_delta_channel_history": _keep_deltas}.items():
        _watch_method(saver, name, keep)
    _watch_method(saver, "get_transcript", lambda *_: unreplayable("A transcript channel cannot be restored."))


def _watch_method(saver: type, name: str, keep: Function) -> None:
    if not hasattr(saver, name):
        return

    def kept(found: object, args: tuple[Any, ...], options: dict[str, Any]) -> object:
        keep((args[0] if args else options["config"])["configurable"], found)
        return found

    @around(saver, name)
    def read(original: Function, self: object, *args: Any, **options: Any) -> Any:
        return kept(original(self, *args, **options), args, options)

    @around(saver, f"a{name}")
    async def read_async(original: Function, self: object, *args: Any, **options: Any) -> Any:
        return kept(await original(self, *args, **options), args, options)


def _keep_checkpoint(where: Mapping[str, Any], saved: CheckpointTuple | None) -> None:
    state = saved and {
        "checkpoint": saved.checkpoint,
        "metadata": saved.metadata,
        "writes": [
            [task, channel, repr(value) if isinstance(value, BaseException) else value]
            for task, channel, value in saved.pending_writes or ()
        ],
    }
    snapshots.keep(KIND, where.get("thread_id"), LATEST + where.get("checkpoint_ns", ""), state)


def _keep_deltas(where: Mapping[str, Any], histories: object) -> None:
    snapshots.keep(KIND, where.get("thread_id"), DELTAS + where.get("checkpoint_ns", ""), histories)


class Restored(InMemorySaver):
    def load(self, thread: object) -> None:
        parts = snapshots.take(KIND, thread)
        for name, state in parts.items():
            if name.startswith(LATEST) and state:
                namespace = name.removeprefix(LATEST)
                config = {"configurable": {"thread_id": str(thread), "checkpoint_ns": namespace}}
                if histories := parts.get(DELTAS + namespace):
                    config = self._add(config, **_ancestor(histories))
                self._add(config, **state)

    def get_next_version(self, current: Any, channel: None) -> Any:
        # Versions are compared with the restored ones, which some checkpointers count in integers.
        counted = any(isinstance(version, int) for *_, version in tuple(self.blobs))
        return (current or 0) + 1 if counted else super().get_next_version(current, channel)

    def _add(self, parent: Any, checkpoint: Any, metadata: Any, writes: list[Any]) -> Any:
        config = self.put(parent, checkpoint, metadata, checkpoint["channel_versions"])
        for task in dict.fromkeys(task for task, *_ in writes):
            self.put_writes(config, [(channel, value) for by, channel, value in writes if by == task], task)
        return config


def _ancestor(histories: Mapping[str, Any]) -> dict[str, Any]:
    """One checkpoint in place of all the earlier ones that a delta channel adds up."""
    seeds = {channel: history["seed"] for channel, history in histories.items() if "seed" in history}
    return {
        "checkpoint": {
            **empty_checkpoint(),
            "id": "0",
            "channel_values": seeds,
            "channel_versions": dict.fromkeys(seeds, "0"),
        },
        "metadata": {},
        "writes": [["earlier", channel, value] for each in histories.values() for _, channel, value in each["writes"]],
    }
