"""Grids with rewards and their learners, as plainly as they can be written, sharing no code with the product."""

import math
from collections import defaultdict

import numpy as np

from tests.oracles import MOVES, splitmix


class WordGrid:
    """The rule of a step, straight from the rows of words."""

    def __init__(self, rows, cells=None, wind=None, slip=0, step_reward=-1, **more):
        self.rows, self.wind, self.slip, self.step_reward = rows, wind or [0] * len(rows[0]), slip, step_reward
        self.bump_reward, self.gamma = more.get("bump_reward", step_reward), more.get("discount_rate", 1)
        self.cells = {"G": {"reward": more.get("goal_reward", step_reward), "then": "end"}, **(cells or {})}
        for word in {word for row in rows for word in row if word[-1].isdigit()}:
            self.cells[word] = {"reward": float(word), "then": "end", "pays": more.get("exits_pay", "entering")}

    def find(self, word):
        return next((r, c) for r, row in enumerate(self.rows) for c, each in enumerate(row) if each == word)

    def is_free(self, r, c):
        return 0 <= r < len(self.rows) and 0 <= c < len(self.rows[0]) and self.rows[r][c] != "#"

    def kind(self, cell, pays):
        kind = self.cells.get(self.rows[cell[0]][cell[1]])
        return kind if kind is not None and kind.get("pays", "entering") == pays else None

    def stands(self, cell):
        return self.is_free(*cell) and "then" not in (self.kind(cell, "entering") or {})

    def pay(self, cell, kind):
        then = kind.get("then")
        return cell if then in (None, "end") else self.find(then), kind.get("reward", self.step_reward), then == "end"

    def move(self, cell, direction):
        if kind := self.kind(cell, "leaving"):
            return self.pay(cell, kind)
        (r, c), (down, right) = cell, MOVES[direction]
        down -= self.wind[c]
        c += right * self.is_free(r, c + right)
        while down and self.is_free(r + np.sign(down), c):
            r, down = r + int(np.sign(down)), down - np.sign(down)
        if (r, c) == cell:
            return cell, self.bump_reward, False
        kind = self.kind((r, c), "entering")
        return self.pay((r, c), kind) if kind else ((r, c), self.step_reward, False)

    def outcomes(self, cell, action):
        ways = ((action - 1) % 4, self.slip / 2), (action, 1 - self.slip), ((action + 1) % 4, self.slip / 2)
        return [(chance, *self.move(cell, way)) for way, chance in ways if chance]

    def tables(self):
        """The cells where the robot stands; and for each action, the chances of going on to each, and the reward."""
        cells = [cell for cell in np.ndindex(len(self.rows), len(self.rows[0])) if self.stands(cell)]
        onward, rewards = np.zeros((4, len(cells), len(cells))), np.zeros((4, len(cells)))
        for action, place in np.ndindex(rewards.shape):
            for chance, there, reward, done in self.outcomes(cells[place], action):
                rewards[action, place] += chance * reward
                if not done:
                    onward[action, place, cells.index(there)] += chance
        return cells, onward, rewards

    def sweep(self, sweeps, policy=None):
        """The values after so many synchronous sweeps from zero: of the best policy, or of the one given."""
        cells, onward, rewards = self.tables()
        values = np.zeros(len(cells))
        for _ in range(sweeps):
            q = rewards + self.gamma * onward @ values
            values = q.max(axis=0) if policy is None else q[[policy[cell] for cell in cells], range(len(cells))]
        return dict(zip(cells, values, strict=True))


class SplitMix:
    def __init__(self, stream):
        self.stream = stream

    def __call__(self):
        self.stream, number = splitmix(self.stream)
        return number

    def pick(self, choices):
        return choices[int(self() * len(choices))]


class QLearner:
    """Its dice are the product's, so that it can be held to the very same choices."""

    def __init__(self, stream, alpha, gamma, epsilon, initial, **more):
        self.rng, self.alpha, self.gamma, self.epsilon, self.more = SplitMix(stream), alpha, gamma, epsilon, more
        self.q, self.other = (defaultdict(lambda: np.full(4, float(initial))) for _ in range(2))
        self.v, self.h = defaultdict(lambda: float(initial)), defaultdict(lambda: np.zeros(4))
        self.model, self.clock = {}, 0
        self.begin_trial(None)

    def begin_trial(self, cut_at):
        self.next_action, self.traces, self.moves = None, {}, []

    def values(self, state):
        return self.q[state]

    def greedy(self, values):
        best = [action for action in range(4) if values[action] == max(values)]
        return self.rng.pick(best) if len(best) > 1 else best[0]

    def choose(self, state):
        return self.rng.pick(range(4)) if self.rng() < self.epsilon else self.greedy(self.values(state))

    def later(self, state):
        return max(self.q[state])

    def learn(self, s, a, r, t, done):
        self.q[s][a] += self.alpha * (r + self.gamma * (0 if done else self.later(t)) - self.q[s][a])


class ExpectedSarsa(QLearner):
    def later(self, state):
        return self.epsilon * (sum(self.q[state]) / 4) + (1 - self.epsilon) * max(self.q[state])


class Sarsa(QLearner):
    def choose(self, state):
        return super().choose(state) if self.next_action is None else self.next_action

    def learn(self, s, a, r, t, done):
        self.next_action = super().choose(t)
        error = r + self.gamma * (0 if done else self.q[t][self.next_action]) - self.q[s][a]
        self.traces[s, a] = 1
        for (state, action), trace in self.traces.items():
            self.q[state][action] += self.alpha * error * trace * (trace >= 1e-12)
            self.traces[state, action] *= self.gamma * self.more.get("trace_decay", 0)


class DoubleQ(QLearner):
    def values(self, state):
        return (self.q[state] + self.other[state]) / 2

    def learn(self, s, a, r, t, done):
        one, two = (self.q, self.other) if self.rng() < 0.5 else (self.other, self.q)
        one[s][a] += self.alpha * (r + self.gamma * (0 if done else two[t][self.greedy(one[t])]) - one[s][a])


class MonteCarlo(QLearner):
    def learn(self, s, a, r, t, done):
        self.moves.append((s, a, r))
        if done:
            self.finish(0)

    def begin_trial(self, cut_at):
        if cut_at is not None:
            self.finish(max(self.q[cut_at]))
        self.moves = []

    def finish(self, g):
        first_returns = {}
        for s, a, r in reversed(self.moves):
            g = first_returns[s, a] = r + self.gamma * g
        for (s, a), g in first_returns.items():
            self.q[s][a] += self.alpha * (g - self.q[s][a])


class Dyna(QLearner):
    def learn(self, s, a, r, t, done):
        super().learn(s, a, r, t, done)
        self.clock += 1
        self.model.setdefault(s, {})[a] = r, t, done, self.clock
        bonus = self.more.get("bonus", 0)
        for _ in range(self.more["planning_steps"]):
            s, a = self.rng.pick(list(self.model)), self.rng.pick(range(4))
            while a not in self.model[s] and not bonus:
                a = self.rng.pick(range(4))
            r, t, done, when = self.model[s].get(a, (0, s, False, 0))
            super().learn(s, a, r + bonus * math.sqrt(self.clock - when), t, done)


class ActorCritic(QLearner):
    def values(self, state):
        return np.exp(self.h[state] - max(self.h[state])) / sum(np.exp(self.h[state] - max(self.h[state])))

    def choose(self, state):
        return int(np.searchsorted(self.values(state).cumsum()[:-1], self.rng(), side="right"))

    def learn(self, s, a, r, t, done):
        error = r + self.gamma * (0 if done else self.v[t]) - self.v[s]
        self.v[s] += self.alpha * error
        self.h[s] += self.more["actor_rate"] * error * (np.eye(4)[a] - self.values(s))
