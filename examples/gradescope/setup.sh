#!/bin/sh
# Gradescope runs this once, as it builds the autograder's image.
set -eu

# The image's own Python may be older than 3.11.
# Entries may run as other users, who could not reach a Python in root's home folder.
export UV_PYTHON_INSTALL_DIR=/autograder/python
python3 -m pip install uv
python3 -m uv venv --python 3.12 /autograder/venv
python3 -m uv pip install --python /autograder/venv /autograder/source/dropfour-*.whl

# If students hand in other languages than Python, install their compilers:
# apt-get update && apt-get install -y g++ make default-jdk-headless cargo nodejs

# The built-in bots compile on first use. Do that here, and not on each student's time.
/autograder/venv/bin/dropfour match perfect minimax:depth=2 --games 2
