import pytest

from game.lab.sweeps import plot_file, workers


@pytest.fixture
def asked(monkeypatch):
    """The cases that have been run."""
    cases, run_cases = [], workers.run_cases

    def counting(sweep, version, missing, pool):
        cases.extend(missing)
        return run_cases(sweep, version, missing, pool)

    monkeypatch.setattr(workers, "run_cases", counting)
    return cases


@pytest.fixture
def figures(monkeypatch):
    """The figures that have been saved."""
    pytest.importorskip("matplotlib")
    saved, save = [], plot_file.save

    def keeping(figure, *rest):
        saved.append(figure)
        save(figure, *rest)

    monkeypatch.setattr(plot_file, "save", keeping)
    return saved
