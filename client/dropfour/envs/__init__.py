"""Environments for reinforcement learning. Importing this registers `Dropfour-v0`."""

try:
    import gymnasium

    from dropfour.envs.two_players import pettingzoo_env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"dropfour.envs needs {error.name}; in Dropfour's source folder, run: pip install '.[rl]'",
        name=error.name,
    ) from None

__all__ = ["pettingzoo_env"]

gymnasium.register(
    "Dropfour-v0",
    entry_point=f"{__name__}.one_player:DropfourEnv",
    vector_entry_point=f"{__name__}.vector:make_vector_env",
)
