"""Rewards for Arrow Maze answers, judged by the `playout` program. Needs only the standard library.

This is one file with no relative import, since verl loads a reward function by its path.
"""

from __future__ import annotations

import json
import os
import subprocess
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import playout_program

__all__ = ["MazeReward", "compute_score", "reward"]

_Maze = Sequence[Sequence[Any]]
_Response = Sequence[Any]  # text, or chat messages


def _plain(value: Any) -> Any:
    """Turn what a data loader hands over, such as a numpy array, into what JSON can hold."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a maze or a response cannot hold a {type(value).__name__}")


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_plain).encode


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    # Closing its input would not end it while a forked child holds a copy of the pipe.
    if os.getpid() == owner:
        process.kill()
        process.wait()
    for pipe in (process.stdin, process.stdout, process.stderr):
        if pipe is not None:
            pipe.close()


class _Verifier:
    """One `playout maze verify` process, which answers a line with a line."""

    def __init__(self, playout: str | None) -> None:
        # With no buffer, a fork copies no half-written request. In its own session, Ctrl-C does not reach it.
        process = subprocess.Popen(
            [playout_program.find(playout), "maze", "verify", "-", "--json", "--no-summary"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert process.stdin and process.stdout and process.stderr
        self._process = process
        self._requests, self._verdicts, self._errors = process.stdin, process.stdout, process.stderr
        self._lines = 0
        self.stop = weakref.finalize(self, _stop, process, os.getpid())

    def ask(self, request: bytes) -> dict[str, Any] | None:
        """Return the verdict on a request, or None if the process has died or is out of step."""
        self._lines += 1
        try:
            while request:
                request = request[self._requests.write(request) :]
        except BrokenPipeError:
            return None
        line = b""
        while not line.endswith(b"\n"):
            part = self._verdicts.read(4096)
            if not part:
                return None
            line += part
        try:
            verdict = json.loads(line.decode())
        except ValueError:
            return None
        return verdict if isinstance(verdict, dict) and verdict.get("line") == self._lines else None

    def failure(self) -> str:
        """End the process, and return what it said on standard error."""
        self._process.kill()
        return self._errors.read().decode(errors="replace").strip() or f"exit status {self._process.wait()}"


class _Client:
    """Lends a verifier to one call at a time. Only a call that got its verdict gives the verifier back."""

    def __init__(self, playout: str | None) -> None:
        self._playout = playout
        # By process id: a fork must use neither its parent's pipes nor a lock that another thread held.
        self._idle: dict[int, tuple[threading.RLock, list[_Verifier]]] = {}

    def __reduce__(self) -> tuple[type[_Client], tuple[str | None]]:
        return _Client, (self._playout,)

    def _own(self) -> tuple[threading.RLock, list[_Verifier]]:
        pid = os.getpid()
        own = self._idle.get(pid)
        if own is None:
            own = self._idle.setdefault(pid, (threading.RLock(), []))
            for ancestor in list(self._idle):
                if ancestor != pid:
                    self._idle.pop(ancestor, None)
        return own

    def judge(self, record: Mapping[str, Any]) -> dict[str, Any]:
        request = (_encode(record) + "\n").encode(errors="replace")
        lock, idle = self._own()
        with lock:
            for _ in range(2):
                verifier = idle.pop() if idle else _Verifier(self._playout)
                try:
                    verdict = verifier.ask(request)
                except BaseException:
                    verifier.stop()
                    raise
                if verdict is not None:
                    idle.append(verifier)
                    if "error" in verdict:
                        raise ValueError(verdict["error"])
                    return verdict
                failure = verifier.failure()
                verifier.stop()
        raise RuntimeError(f"{self._playout or 'playout'} maze verify has stopped twice without a verdict: {failure}")

    def reward(self, maze: _Maze, response: _Response, strict: bool, partial: bool) -> float:
        verdict = self.judge({"maze": maze, "response": response, "strict": bool(strict)})
        return float(verdict["credit" if partial else "correct"])

    def close(self) -> None:
        lock, idle = self._own()
        with lock:
            while idle:
                idle.pop().stop()


_shared = _Client(None)


def reward(maze: _Maze, response: _Response, *, strict: bool = False, partial: bool = False) -> float:
    """Return 1.0 for a response that solves the maze, and for any other 0.0 or, with `partial`, its credit below 1.

    The response is text or a list of chat messages. `strict` accepts only the format that the prompts ask for.
    A malformed maze or response raises ValueError, and later calls still work.
    """
    return _shared.reward(maze, response, strict, partial)


def compute_score(data_source: str, solution_str: str, ground_truth: Any, extra_info: Any = None) -> float:
    """Return 1.0 or 0.0, as verl calls a reward function.

    `ground_truth` is an object with `maze`, or a string of JSON that holds one, or the maze alone. A row of SynLogic's
    has its maze in `extra_info` instead, under `game_data_str`.
    """
    record: dict[str, Any] = {"response": solution_str}
    if isinstance(extra_info, Mapping) and extra_info.get("game_data_str"):
        record["game_data_str"] = extra_info["game_data_str"]
    elif isinstance(extra_info, str) and "game_data_str" in extra_info:
        record["extra_info"] = extra_info
    elif isinstance(ground_truth, Mapping) or isinstance(ground_truth, str) and ground_truth.lstrip().startswith("{"):
        record["ground_truth"] = ground_truth
    else:
        record["maze"] = ground_truth
    return float(_shared.judge(record)["correct"])


class MazeReward:
    """`reward` with fixed settings and a verifier of its own. `playout` names another program than the usual."""

    def __init__(self, *, strict: bool = False, partial: bool = False, playout: str | None = None) -> None:
        """Keep the settings. The verifier starts at the first call in each process."""
        self._strict, self._partial = strict, partial
        self._client = _Client(playout)

    def __call__(self, maze: _Maze, response: _Response) -> float:
        """Score one response."""
        return self._client.reward(maze, response, self._strict, self._partial)

    def close(self) -> None:
        """Stop the verifier. A later call starts another."""
        self._client.close()
