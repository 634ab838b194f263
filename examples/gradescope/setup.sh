#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder. See docs/grading.md.
set -euo pipefail

# Ubuntu 22.04 starts with Python 3.10, which is too old. Gradescope's own scripts go on using it.
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y python3.11 python3.11-venv
/usr/bin/python3.11 -m venv /autograder/venv
/autograder/venv/bin/python -m pip install /autograder/source/critterlab-*.whl

# This checks the installation.
/autograder/venv/bin/critterlab run cliff --trials 1
