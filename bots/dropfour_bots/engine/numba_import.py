"""Imports Numba without the settings file that it looks for in the working folder.

A `.numba_config.yaml` among students' files could switch compiling off, or name a cache of their
own, whose pickles would run as whoever typed the command. `NUMBA_*` variables still apply.
"""

import os.path


def import_numba() -> None:
    # Numba has no switch for this. It looks once as it is imported, and again at each compilation.
    is_file = os.path.isfile
    os.path.isfile = lambda path: path != ".numba_config.yaml" and is_file(path)
    try:
        from numba import config
    finally:
        os.path.isfile = is_file
    config._config_fname = ""
    config.reload_config()
