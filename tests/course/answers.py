"""The answer to each week's homework: the lines of its starter file to replace, and what to put there."""

import re

from tests.helpers import ROOT

WEEK_1 = """
    values, change = [0.0] * len(P), 1
    while change > 1e-8:
        change = 0
        for s in range(len(P)):
            best = max(sum(p * (r + gamma * values[t]) for p, t, r, _ in P[s][a]) for a in range(len(P[s])))
            change, values[s] = max(change, abs(best - values[s])), best
    return values
"""
WEEK_2 = """
        if done:
            g, returns = 0, {}
            for s, a, r in reversed(self.episode):
                g = returns[s, a] = r + self.settings.discount_rate * g
            for (s, a), g in returns.items():
                self.q[s][a] += self.settings.learning_rate * (g - self.q[s][a])
"""
WEEK_3_CHOICE = """
        random, q = self.settings.random, self.q[state]
        if random.random() < self.settings.epsilon:
            return random.randrange(self.settings.actions)
        return random.choice([action for action, value in enumerate(q) if value == max(q)])
"""
WEEK_3_UPDATE = """
        target = reward + (0 if done else self.settings.discount_rate * self.q[next_state][next_action])
        self.q[state][action] += self.settings.learning_rate * (target - self.q[state][action])
"""
WEEK_5_Q = """
        return [sum(column) for column in zip(*(self.weights[feature] for feature in self.features(state)))]
"""
WEEK_5_UPDATE = """
        target = reward + (0 if done else self.settings.discount_rate * max(self.q_values(next_state)))
        error = target - self.q_values(state)[action]
        for feature in self.features(state):
            self.weights[feature][action] += self.step_size() * error
"""
WEEK_4 = (ROOT / "tests/campaign/solutions/incentives.toml").read_text().replace('level = "incentives"', "")
WEEK_6 = """
learner = "replay"
discount_rate = 0.9
"""

ANSWERS = {
    "week1.py": [WEEK_1],
    "week2.py": [WEEK_2],
    "week3.py": [WEEK_3_CHOICE, WEEK_3_UPDATE],
    "week4.toml": ["\n" + WEEK_4],
    "week5.py": [WEEK_5_Q, WEEK_5_UPDATE],
    "week6.toml": [WEEK_6],
}


def fill_in(folder):
    """Put the answers in place of each TODO in the starter files, up to the next blank line."""
    for name, answers in ANSWERS.items():
        first, *others = re.split(r"\n *# TODO.*\n(?:.+\n)*", (folder / name).read_text("utf-8"))
        filled = [answer + other for answer, other in zip(answers, others, strict=True)]
        (folder / name).write_text("".join([first, *filled]), "utf-8")
