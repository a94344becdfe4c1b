from pathlib import Path

STRIDE = int(Path("/kaggle_simulations/agent/stride.txt").read_text())
