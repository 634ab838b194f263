import pytest

from game.lab.sweeps import plots, workers


@pytest.fixture
def asked(monkeypatch):
    """The cases that have been run."""
    cases, run_cases = [], workers.run_cases

    def counting(sweep, missing, pool):
        cases.extend(missing)
        return run_cases(sweep, missing, pool)

    monkeypatch.setattr(workers, "run_cases", counting)
    return cases


@pytest.fixture
def figures(monkeypatch):
    """The figures that have been saved."""
    pytest.importorskip("matplotlib")
    saved, save = [], plots.save

    def keeping(figure, *rest):
        saved.append(figure)
        save(figure, *rest)

    monkeypatch.setattr(plots, "save", keeping)
    return saved
