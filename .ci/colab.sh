#!/usr/bin/env bash
# Makes an environment in the given folder, with Colab's versions of all that a notebook loads:
#   bash .ci/colab.sh /tmp/colab && SGDKIT_COLAB=/tmp/colab pytest -m slow tests/test_colab.py
# They are those of October 2026, from pip-freeze.txt in the repository googlecolab/backend-info.
set -euo pipefail

micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$1" \
    python=3.13 pip
"$1/bin/python" -m pip install --quiet --no-compile \
    ipykernel==6.17.1 ipython==7.34.0 jupyter-client==7.4.9 traitlets==5.7.1 \
    contourpy==1.4.0 matplotlib==3.10.0 numpy==2.1.3 pillow==11.3.0 \
    click==8.5.0 jinja2==3.1.6 platformdirs==4.13.6 psutil==5.9.5 pytest==8.4.2 \
    rich==13.9.4 typer==0.27.3 watchfiles==1.3.0
