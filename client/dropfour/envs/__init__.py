"""Environments for reinforcement learning. Importing this registers `Dropfour-v0`."""

try:
    import gymnasium
    from pettingzoo import AECEnv, ParallelEnv

    from dropfour.envs import connect_four_v3
    from dropfour.envs.two_players import make, pettingzoo_env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"dropfour.envs needs {error.name}; in Dropfour's source folder, run: pip install '.[rl]'",
        name=error.name,
    ) from None

# With PettingZoo's own names, so that a line which imports them with `make` can import from here.
__all__ = ["AECEnv", "ParallelEnv", "connect_four_v3", "make", "pettingzoo_env"]

gymnasium.register(
    "Dropfour-v0",
    entry_point=f"{__name__}.one_player:DropfourEnv",
    vector_entry_point=f"{__name__}.vector:make_vector_env",
)
