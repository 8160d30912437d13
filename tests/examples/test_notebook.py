from pathlib import Path

import nbclient
import nbformat

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_tour_runs():
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    outputs = [cell.outputs[0] for cell in notebook.cells if cell.cell_type == "code"]
    soup, items, _, frame, markdown = outputs
    assert list(soup.data) == list(items.data) == ["text/plain"]
    assert "https://example.com/menu/recipes/pho" in frame.data["text/html"]
    assert markdown.text.startswith("# This week’s soups")
