"""Week 1: value iteration (Sutton and Barto, section 4.4).

To check your work:  python main.py grade examples/course/week1.py lake --as value_iteration
To make your plot:   python examples/course/week1.py
"""


def value_iteration(P, gamma):
    """Return a list with the optimal value of each state.

    The states are 0 to len(P) - 1, and the actions in a state s are 0 to len(P[s]) - 1.
    P[s][a] is a list of outcomes. Each outcome is (probability, next_state, reward, done).
    """
    # TODO: start every value at 0. Sweep over the states, and give each the value of its best action.
    # Repeat until no value changes by more than 1e-8.
    return [0.0] * len(P)


if __name__ == "__main__":
    import gymnasium
    import numpy as np
    from matplotlib import pyplot

    lake = gymnasium.make("FrozenLake8x8-v1").unwrapped
    pyplot.imshow(np.reshape(value_iteration(lake.P, 0.99), (8, 8)))
    pyplot.colorbar(label="optimal value")
    pyplot.savefig("week1.png")
    print("Wrote week1.png.")
