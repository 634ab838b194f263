from tests.helpers import ROOT


def as_installed(folder):
    """A PYTHONPATH on which this checkout is the package `critterlab`, as it is once installed."""
    package = folder / "site" / "critterlab"
    package.mkdir(parents=True)
    source = (ROOT / "game/__init__.py").read_text(encoding="utf-8")
    (package / "__init__.py").write_text(f"{source}\n__path__ = [{str(ROOT / 'game')!r}]\n", encoding="utf-8")
    return str(package.parent)
