"""Small submissions whose verdicts are known: right ones in many styles, and wrong ones with one bug each."""

from typing import NamedTuple

from tests.helpers import ROOT


class Submission(NamedTuple):
    source: str
    level: str
    graded_as: str
    mistake: str | None = None  # words that its verdict must have. None for a right one

    def but(self, *pairs, mistake=None):
        source = self.source
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in source, old
            source = source.replace(old, new)
        return self._replace(source=source, mistake=mistake)


def example(name):
    return (ROOT / "examples" / name).read_text(encoding="utf-8")


ROBOT = Submission(example("my_robot.py"), "cs200", "td")
BRAIN = Submission(example("my_brain.py"), "safe", "linear")
Q = Submission(example("my_agent.py"), "cliff", "q")
AHEAD = "0.0 if done else max(self.q[next_state])"
SARSA = Q.but(
    "next_state, done)", "next_state, next_action, done)", "max(self.q[next_state])", "self.q[next_state][next_action]"
)._replace(graded_as="sarsa", level="windy")
EXPECTED = Q.but(
    "max(self.q[next_state])",
    "(1 - (e := self.settings.epsilon)) * max(self.q[next_state]) + e * sum(self.q[next_state]) / 4",
)._replace(graded_as="expected_sarsa", level="four_by_three")

NUMPY_Q = Submission(
    """
import numpy as np

class Learner:
    def __init__(self, cfg):
        self.alpha, self.gamma, self.eps = cfg.learning_rate, cfg.discount_rate, cfg.epsilon
        self.Q = np.zeros((cfg.states, cfg.actions))

    def choose(self, s):
        return np.random.randint(4) if np.random.rand() < self.eps else np.argmax(self.Q[s])

    def learn(self, s, a, r, s2, over, verbose=False):
        self.Q[s, a] = (1 - self.alpha) * self.Q[s, a] + self.alpha * (r + self.gamma * self.Q[s2].max() * (not over))

    def q_values(self, s):
        return self.Q[s]
""",
    "lake",
    "q",
)

GLOBAL_Q = Submission(
    """
import random
from collections import defaultdict

Q = defaultdict(float)

class Agent:
    def __init__(self, settings):
        self.s = settings

    def q_values(self, state):
        return tuple(Q[state, a] for a in range(4))

    def choose(self, state):
        print("choosing in", state)
        q = self.q_values(state)
        odds = [self.s.epsilon / 4] * 4
        odds[max(range(4), key=lambda a: (q[a], a))] += 1 - self.s.epsilon
        return random.choices(range(4), odds)[0]

    def learn(self, state, action, reward, next_state, done):
        if not done:
            reward += self.s.discount_rate * max(self.q_values(next_state))
        Q[state, action] += self.s.learning_rate * (reward - Q[state, action])
""",
    "cs200",
    "q",
)

SARSA_OF_FIVE = Q.but(
    "    def choose(self, state):",
    """    def begin_trial(self):
        self.coming = None

    def choose(self, state):
        return self.pick(state) if self.coming is None else self.coming

    def pick(self, state):""",
    f"ahead = {AHEAD}",
    "self.coming = self.pick(next_state)\n        ahead = 0.0 if done else self.q[next_state][self.coming]",
)._replace(graded_as="sarsa")

MONTE_CARLO = Submission(
    Q.source[: Q.source.index("    def learn")]
    + """
    def begin_trial(self):
        self.moves = []

    def learn(self, state, action, reward, next_state, done):
        self.moves.append((state, action, reward))
        g = 0
        while done and self.moves:
            s, a, r = self.moves.pop()
            g = r + self.settings.discount_rate * g
            if (s, a) not in [move[:2] for move in self.moves]:
                self.q[s][a] += self.settings.learning_rate * (g - self.q[s][a])
""",
    "four_by_three",
    "monte_carlo",
)

NUMPY_BRAIN = Submission(
    """
import numpy as np

class Brain:
    def __init__(self, settings):
        self.s, self.age = settings, 0
        self.w = np.zeros((settings.inputs, settings.actions), np.float64)

    def q_values(self, x):
        return np.asarray(x, self.w.dtype) @ self.w

    def decide(self, x):
        z = self.s.exploitation_rate * self.age * self.q_values(x)
        return np.argmax(z + self.s.rng.gumbel(size=7))

    def learn(self, last_x, last_u, reward, x):
        error = reward + self.s.discount_rate * self.q_values(x).max() - self.q_values(last_x)[last_u]
        self.w[:, last_u] += self.s.learning_rate * error * np.asarray(last_x, self.w.dtype)
        self.age += 1
""",
    "safe",
    "linear",
)
GUMBEL = "np.argmax(z + self.s.rng.gumbel(size=7))"
AGES_IN_DECIDE = NUMPY_BRAIN.but(
    "        self.age += 1\n",
    "",
    "* self.age",
    "* max(0, self.age - 2)",
    "        z =",
    "        self.age += 1\n        z =",
)
KEYED_ROBOT = ROBOT.but(
    "self.pred.get(cell,", "self.pred.get(KEY(*cell),", "self.pred[here] =", "self.pred[KEY(*here)] ="
)
TABLE = "[[settings.initial_value] * settings.actions for _ in range(settings.states)]"

TEXTBOOK_Q = Q.but("0.0 if done else ", "")
ALPHA, EPSILON = "self.settings.learning_rate", "self.settings.epsilon"
COUNTING = "        self.q = ", "        self.n = __import__('collections').Counter()\n        self.q = "
COUNTING_Q = TEXTBOOK_Q.but(
    *COUNTING, "        target =", "        self.n[state, action] += 1\n        self.n[0] += 1\n        target ="
)

SUBMISSIONS = {
    "robot": ROBOT,
    "robot_float32": ROBOT.but(
        "self.pred[here] = ", "self.pred[here] = __import__('numpy').float32(", "prediction(here)", "prediction(here))"
    ),
    "robot_by_error": ROBOT.but(
        "alpha * (1 + self.prediction(there)) + (1 - alpha) * self.prediction(here)",
        "(old := self.prediction(here)) + alpha * (1 + self.prediction(there) - old)",
    ),
    "robot_by_min": ROBOT.but("return best", "return min(neighbours, key=self.prediction)"),
    "robot_text_keys": KEYED_ROBOT.but("KEY", "'{},{}'.format"),
    "robot_array": ROBOT.but("{}", "__import__('numpy').zeros((64, 64), 'f')", ".get(cell, 0.0)", "[cell]"),
    "robot_small_array": ROBOT.but(
        "{}", "__import__('numpy').zeros((9, 9))", ".get(cell, 0.0)", "[cell]", mistake="IndexError"
    ),
    "robot_last_on_tie": ROBOT.but(") < self", ") <= self", mistake="tie order"),
    "robot_highest": ROBOT.but(") < self", ") > self", mistake="lowest prediction"),
    "robot_swapped": ROBOT.but("alpha = self", "alpha = 1 - self", mistake="swapped 0.1 and 0.9"),
    "robot_no_one": ROBOT.but("(1 + self", "(self", mistake="missing +1"),
    "robot_updates_there": ROBOT.but("self.pred[here] =", "self.pred[there] =", mistake="wrong state"),
    "robot_own_target": ROBOT.but("self.prediction(there)", "self.prediction(here)", mistake="wrong state"),
    "robot_fixed_alpha": ROBOT.but("self.settings.learning_rate", "0.1", mistake="hard-coded 0.1"),
    "robot_fixed_width": KEYED_ROBOT.but("KEY", "(lambda r, c: 100 * r + c)", mistake="size hard-coded"),
    "robot_joined_keys": KEYED_ROBOT.but("KEY", "'{}{}'.format", mistake="keys that collide"),
    "q": Q,
    "q_numpy": NUMPY_Q,
    "q_float32": NUMPY_Q.but("cfg.actions))", "cfg.actions), np.float32)")._replace(level="cliff"),
    "q_global_dict": GLOBAL_Q,
    "q_subclass": Q.but("def learn", "def learn(self, *_): pass\n\nBase = Agent\nclass Agent(Base):\n    def learn"),
    "q_of_six": Q.but("next_state, done)", "next_state, next_action, done)"),
    "q_is_sarsa": SARSA._replace(graded_as="q", mistake="this is SARSA, not Q-learning"),
    "q_is_expected": EXPECTED._replace(graded_as="q", mistake="this is Expected SARSA, not Q-learning"),
    "q_fixed_alpha": Q.but("self.settings.learning_rate", "0.5", mistake="hard-coded 0.5"),
    "q_fixed_gamma": NUMPY_Q.but("cfg.discount_rate", "0.99", mistake="hard-coded 0.99"),
    "q_fixed_epsilon": Q.but(EPSILON, "0.1", mistake="hard-coded ε"),
    "q_fixed_size": Q.but("settings.states", "48", mistake="IndexError"),
    "q_no_discount": Q.but("self.settings.discount_rate * ", "", mistake="no discount"),
    "q_textbook": TEXTBOOK_Q,
    "q_textbook_optimistic": TEXTBOOK_Q._replace(level="optimist"),
    "q_zeroes_terminal": TEXTBOOK_Q.but(
        "        ahead =", "        if done: self.q[next_state] = [0.0] * 4\n        ahead ="
    )._replace(level="optimist"),
    "q_rewards_terminal": TEXTBOOK_Q.but(
        "        ahead =", "        if done: self.q[next_state] = [reward] * 4\n        ahead =", mistake="differs"
    ),
    "sarsa_textbook": SARSA.but("0.0 if done else ", ""),
    "expected_textbook": EXPECTED.but("0.0 if done else ", ""),
    "q_done_reversed": Q.but("if done else", "if not done else", mistake="no future"),
    "q_sample_averages": COUNTING_Q.but(ALPHA, "1 / self.n[state, action]", mistake="sample averages"),
    "q_alpha_decays": COUNTING_Q.but(ALPHA, f"{ALPHA} * 0.999 ** self.n[0]", mistake="use settings.learning_rate for"),
    "q_epsilon_one_over_t": COUNTING_Q.but(EPSILON, "10 / (10 + self.n[0])", mistake="ε that decays"),
    "q_own_alpha_and_gamma": TEXTBOOK_Q.but(
        ALPHA,
        "0.1",
        "self.settings.discount_rate",
        "0.9",
        mistake="0.1: use settings.learning_rate; and a hard-coded 0.9",
    ),
    "q_best_of_three": NUMPY_Q.but("argmax(self.Q[s])", "argmax(self.Q[s, :3])", mistake="a mistake in the choice"),
    "q_epsilon_one_over_trials": COUNTING_Q.but(
        EPSILON, "1 / (1 + self.n[0])", "self.n[0] += 1", "self.n[0] += done", mistake="ε that decays"
    ),
    "q_greedy": Q.but(EPSILON, "0", mistake="never exploring"),
    "q_best_from_0": Q.but("max(self.q[next_state])", "max(0, *self.q[next_state])", mistake="starts from 0"),
    "q_no_old": Q.but(" - self.q[state][action])", ")", mistake="missing − Q"),
    "q_one_row": Q.but(TABLE, "[[0.0] * 4] * settings.states", mistake="one list"),
    "q_whole_numbers": NUMPY_Q.but("cfg.actions))", "cfg.actions), int)", mistake="whole numbers"),
    "q_starts_at_1": Q.but("[[settings.initial_value]", "[[1.0]", mistake="the start"),
    "q_epsilon_flipped": Q.but("random() <", "random() >", mistake="wrong way round"),
    "q_never_up": NUMPY_Q.but("randint(4)", "randint(3)", mistake="You never explore UP"),
    "q_explores_others": NUMPY_Q.but(
        "np.random.randint(4)", "(np.argmax(self.Q[s]) + np.random.randint(1, 4)) % 4", mistake="other actions"
    ),
    "q_epsilon_decays": NUMPY_Q.but(
        "        self.Q[s, a] =", "        self.eps *= 0.999\n        self.Q[s, a] =", mistake="ε that decays"
    ),
    "q_epsilon_decays_by_trial": NUMPY_Q.but(
        "        self.Q[s, a] =", "        self.eps *= 0.999**over\n        self.Q[s, a] =", mistake="ε that decays"
    ),
    "q_epsilon_too_high": NUMPY_Q.but("cfg.epsilon", "cfg.epsilon * 1.4", mistake="with chance settings.epsilon take"),
    "q_no_exploring_on_ties": NUMPY_Q.but("< self.eps", "< self.eps and self.Q[s].any()", mistake="on a tie"),
    "q_random_on_ties": NUMPY_Q.but("< self.eps", "< self.eps or not self.Q[s].any()"),
    "q_no_last_reward": NUMPY_Q.but("(r + self", "(r * (not over) + self", mistake="lost last reward"),
    "q_wiped": NUMPY_Q.but(
        "    def choose", "    def begin_trial(self):\n        self.Q[:] = 0\n\n    def choose", mistake="wiped"
    )._replace(level="four_by_three"),
    "q_wrong_action": NUMPY_Q.but("self.Q[s, a] =", "self.Q[s, a - 1] =", mistake="wrong action")._replace(
        level="cliff"
    ),
    "q_initial_value": NUMPY_Q.but("cfg.actions))", "cfg.actions)) + cfg.initial_value")._replace(level="jumps"),
    "q_no_initial_value": NUMPY_Q._replace(level="jumps", mistake="settings.initial_value"),
    "sarsa": SARSA,
    "sarsa_of_five": SARSA_OF_FIVE,
    "sarsa_is_q": Q._replace(graded_as="sarsa", mistake="this is Q-learning, not SARSA"),
    "sarsa_same_action": SARSA.but("[next_action]", "[action]", mistake="next_action, not action"),
    "sarsa_chooses_again": Q.but(
        "max(self.q[next_state])", "self.q[next_state][self.choose(next_state)]", mistake="not then taken"
    )._replace(graded_as="sarsa"),
    "expected": EXPECTED,
    "expected_mean": Q.but("max(self.q[next_state])", "sum(self.q[next_state]) / 4", mistake="plain mean")._replace(
        graded_as="expected_sarsa"
    ),
    "monte_carlo": MONTE_CARLO,
    "monte_carlo_averages": MONTE_CARLO.but(
        *COUNTING,
        f"self.q[s][a] += {ALPHA}",
        "self.n[s, a] += 1\n                self.q[s][a] += 1 / self.n[s, a]",
        mistake="sample averages",
    ),
    "monte_carlo_every": MONTE_CARLO.but(
        "(s, a) not in [move[:2] for move in self.moves]", "True", mistake="every-visit"
    ),
    "brain": BRAIN,
    "brain_gumbel": NUMPY_BRAIN,
    "brain_float32": NUMPY_BRAIN.but(
        "float64", "float32", GUMBEL, "np.random.choice(7, p=(odds := np.exp(z - z.max())) / odds.sum())"
    ),
    "brain_ages_in_decide": AGES_IN_DECIDE,
    "brain_cannot_be_copied": AGES_IN_DECIDE.but(
        "        self.w =", "        self.g = (n for n in [])\n        self.w ="
    ),
    "brain_own_seed": NUMPY_BRAIN.but(
        "self.s.rng", "self.rng", "        self.w =", "        self.rng = np.random.default_rng(7)\n        self.w ="
    ),
    "brain_age_capped": NUMPY_BRAIN.but("* self.age", "* min(self.age, 2000)", mistake="the choice"),
    "brain_shared_weights": NUMPY_BRAIN.but("        self.w =", "        Brain.w =", mistake="belong to the class"),
    "brain_epsilon_greedy": NUMPY_BRAIN.but(
        GUMBEL, "self.s.rng.integers(7) if self.s.rng.random() < 0.3 else z.argmax()", mistake="the choice"
    ),
    "brain_a_little_random": NUMPY_BRAIN.but(
        GUMBEL, f"np.random.randint(7) if np.random.rand() < 0.03 else {GUMBEL}", mistake="the choice"
    ),
    "brain_base_2": NUMPY_BRAIN.but("(z +", "(z * np.log(2) +", mistake="2 ** z"),
    "brain_never_ages": NUMPY_BRAIN.but("self.age += 1", "pass", mistake="the choice"),
    "brain_age_from_1": NUMPY_BRAIN.but("settings, 0", "settings, 1", mistake="starts at 1"),
    "brain_overflows": BRAIN.but("(value - max(q))", "value", mistake="Error"),
    "brain_fixed_eta": NUMPY_BRAIN.but("self.s.learning_rate", "0.05", mistake="hard-coded 0.05"),
    "brain_fixed_gamma": NUMPY_BRAIN.but("self.s.discount_rate", "0.8", mistake="hard-coded 0.8"),
    "brain_no_discount": NUMPY_BRAIN.but("self.s.discount_rate * ", "", mistake="no discount"),
    "brain_old_max": NUMPY_BRAIN.but("q_values(x).max", "q_values(last_x).max", mistake="wrong state"),
    "brain_new_q": NUMPY_BRAIN.but("q_values(last_x)[", "q_values(x)[", mistake="wrong state"),
    "brain_new_inputs": NUMPY_BRAIN.but("np.asarray(last_x", "np.asarray(x", mistake="wrong state"),
    "brain_all_outputs": NUMPY_BRAIN.but("self.w[:, last_u] +=", "self.w.T[:] +=", mistake="all outputs updated"),
}
