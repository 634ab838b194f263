import base64
import io
import re

import pytest
from PIL import Image

from tests.helpers import ROOT
from tests.installed import as_installed

nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")


@pytest.mark.slow
def test_the_example_notebook_runs_and_shows_its_pictures(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", as_installed(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(ROOT / "examples/my_notebook.ipynb", as_version=4)
    notebook.cells += map(
        nbformat.v4.new_code_cell,
        [
            "class Broken(MyAgent):\n    def choose(self, state):\n        return 1 / 0",
            "grade(Broken, 'cliff')",
            f"from critterlab import grade_files\ngrade_files({str(ROOT / 'examples/my_agent.py')!r}, 'cliff')",
        ],
    )
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    run, film, _, verdict, plot, lake, broken, files = (each.data for each in outputs if "data" in each)
    for shown in (run, plot, lake):
        assert len(Image.open(io.BytesIO(base64.b64decode(shown["image/png"]))).getcolors(10**6)) > 50
    gif = base64.b64decode(re.search('base64,(.*?)"', film["text/html"])[1])
    assert Image.open(io.BytesIO(gif)).n_frames > 20
    assert "scores 100%" in verdict["text/plain"]
    assert "line 3: ZeroDivisionError: division by zero\n    return 1 / 0" in broken["text/plain"]
    assert "scores 100%" in files["text/plain"]
