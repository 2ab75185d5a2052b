"""What a SyncVectorEnv offers for reaching its single environments, on a vector that has none."""

from typing import Any


class Attributes:
    """call, get_attr and set_attr. The vector's own attributes stand for those of each environment."""

    num_envs: int
    _attributes: dict[str, tuple[Any, ...]]

    def _is_fixed(self, name: str) -> bool:
        return hasattr(self, name)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Return, for each environment, an attribute or what a method gives."""
        if name in self._attributes:
            return self._attributes[name]
        value = getattr(self, f"single_{name}" if name in ("observation_space", "action_space") else name)
        if name in ("action_masks", "render"):
            rows = value(*args, **kwargs)
            return (None,) * self.num_envs if rows is None else tuple(rows)
        if callable(value):
            raise ValueError(f"{name} is a method of the whole vector: call it directly")  # noqa: TRY004
        return (value,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Keep a value, or one for each environment, for get_attr. The game's settings cannot change."""
        if self._is_fixed(name):
            raise ValueError(f"{name} is a setting of the game: make a new vector to change it")
        values = tuple(values) if isinstance(values, (list, tuple)) else (values,) * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"there are {len(values)} values for {self.num_envs} environments")
        self._attributes[name] = values
