"""Learners in the many styles that students write. Each has a level to play."""

STUDENTS = {}

STUDENTS["defaultdict of arrays"] = (
    "cliff",
    """
from collections import defaultdict
import numpy as np

class QLearner:
    def __init__(self, settings):
        self.Q = defaultdict(lambda: np.zeros(settings.actions))
        self.alpha, self.gamma, self.eps = settings.learning_rate, 0.95, 1
        self.rng = settings.rng
        self.episodes = 0

    def begin_trial(self):
        self.episodes += 1
        self.eps = max(0.05, self.eps * 0.9)

    def q_values(self, s):
        return self.Q[s]

    def choose(self, s):
        if self.rng.uniform() < self.eps:
            return int(self.rng.integers(0, 4))
        return int(np.argmax(self.Q[s][:]))

    def learn(self, s, a, r, s2, done):
        best = np.max(self.Q[s2]) * (not done)
        self.Q[s][a] += self.alpha * (r + self.gamma * best - self.Q[s][a])
""",
)

STUDENTS["dict by state and action"] = (
    "lake",
    """
import random

ACTIONS = [0, 1, 2, 3]
GAMMA = 0.99

class Agent:
    def __init__(self, settings):
        self.settings = settings
        self.table = {}

    def get_q(self, state, action):
        return self.table.get((state, action), 0)

    def q_values(self, state):
        return [self.get_q(state, a) for a in ACTIONS]

    def choose(self, state):
        if random.random() < self.settings.epsilon:
            return random.choice(ACTIONS)
        order = ACTIONS.copy()
        random.shuffle(order)
        return max(order, key=lambda a: self.get_q(state, a))

    def learn(self, state, action, reward, next_state, done):
        old = self.get_q(state, action)
        future = 0 if done else max(self.get_q(next_state, a) for a in ACTIONS)
        self.table[(state, action)] = old + self.settings.learning_rate * (reward + GAMMA * future - old)
""",
)

STUDENTS["sarsa with traces"] = (
    "windy",
    """
import numpy as np

class Agent:
    LAMBDA = 0.8

    def __init__(self, settings):
        self.s = settings
        self.q = np.zeros((settings.states, settings.actions))

    def begin_trial(self):
        self.e = np.zeros_like(self.q)

    def q_values(self, state):
        return self.q[state, :]

    def choose(self, state):
        if np.random.rand() < self.s.epsilon:
            return np.random.randint(4)
        best = np.where(self.q[state] == np.max(self.q[state]))[0]
        return np.random.choice(best)

    def learn(self, s, a, r, s2, a2, done):
        delta = r + (0 if done else self.s.discount_rate * self.q[s2, a2]) - self.q[s, a]
        self.e[s, a] = 1
        self.q += self.s.learning_rate * delta * self.e
        self.e *= self.s.discount_rate * self.LAMBDA
""",
)

STUDENTS["monte carlo"] = (
    "four_by_three",
    """
from collections import Counter, namedtuple

Step = namedtuple("Step", "state action reward")

class Agent:
    def __init__(self, settings):
        self.settings = settings
        self.q = [[0] * 4 for _ in range(settings.states)]
        self.n = Counter()
        self.episode = []
        self.best_return = None
        self.total = 0

    def q_values(self, state):
        return self.q[state]

    def choose(self, state):
        r = self.settings.random
        if r.uniform(0, 1) < 0.3:
            return r.randint(0, 3)
        row = self.q[state]
        return row.index(max(row))

    def learn(self, state, action, reward, next_state, done):
        self.episode.append(Step(state, action, reward=reward))
        self.total += reward
        if not done:
            return
        G = 0
        seen = set()
        for step in reversed(self.episode):
            G = step.reward + self.settings.discount_rate * G
            key = (step.state, step.action)
            if key not in seen:
                seen.add(key)
                self.n[key] += 1
                self.q[step.state][step.action] += (G - self.q[step.state][step.action]) / self.n[key]
        if self.best_return is None or G > self.best_return:
            self.best_return = G
            print(f"new best: {G:.2f} after {len(self.episode)} steps")
        self.episode = []
""",
)

STUDENTS["dyna with a helper class"] = (
    "dyna",
    """
import numpy as np

class Model:
    def __init__(self):
        self.known = {}

    def remember(self, s, a, r, s2, done):
        self.known[s, a] = r, s2, done

    def sample(self, dice):
        s, a = dice.choice(list(self.known.keys()))
        r, s2, done = self.known[s, a]
        return s, a, r, s2, done

class Base:
    def __init__(self, settings):
        self.settings = settings
        self.q = np.zeros([settings.states, settings.actions])

    @property
    def alpha(self):
        return self.settings.learning_rate

    def q_values(self, state):
        return list(self.q[state])

    def choose(self, state):
        rng = self.settings.rng
        if rng.random() < self.settings.epsilon:
            return rng.choice(4)
        return np.argmax(self.q[state] + rng.random(4) * 1e-9)

    def learn(self, s, a, r, s2, done):
        self.q[s][a] += self.alpha * (r + (1 - done) * self.settings.discount_rate * max(self.q[s2]) - self.q[s][a])

class Agent(Base):
    def __init__(self, settings, planning=5):
        super().__init__(settings)
        self.model, self.planning = Model(), planning

    def learn(self, s, a, r, s2, done):
        super().learn(s, a, r, s2, done)
        self.model.remember(s, a, r, s2, done)
        for _ in range(self.planning):
            s, a, r, s2, done = self.model.sample(self.settings.random)
            super().learn(s, a, r, s2, done)
""",
)

STUDENTS["nested dicts and a bonus"] = (
    "cliff",
    """
import math

CONFIG = {"c": 2.0, "name": "ucb"}

def bonus(total, count, c=CONFIG["c"]):
    return float("inf") if count == 0 else c * math.sqrt(math.log(total) / count)

class Agent:
    def __init__(self, settings):
        self.q, self.counts, self.t = {}, {}, 1
        self.last_state = None
        self.stats = {"bumps": 0, "earned": 0}

    def _ensure(self, state):
        if state not in self.q:
            self.q[state] = {a: 0 for a in range(4)}
            self.counts[state] = [0, 0, 0, 0]

    def q_values(self, state):
        self._ensure(state)
        return self.q[state]

    def choose(self, state):
        self._ensure(state)
        best, best_score = None, -math.inf
        for action, value in self.q[state].items():
            score = value + bonus(self.t, self.counts[state][action])
            if score > best_score:
                best, best_score = action, score
        if self.last_state == state:
            self.stats["bumps"] += 1
        self.last_state = state
        return best

    def learn(self, state, action, reward, next_state, done):
        self._ensure(next_state)
        self.t += 1
        self.stats["earned"] += reward
        self.counts[state][action] += 1
        rate = self.counts[state][action] ** -0.6
        ahead = 0.0 if done else self.q[next_state][max(self.q[next_state], key=self.q[next_state].get)]
        self.q[state][action] += rate * (reward + ahead - self.q[state][action])
""",
)

STUDENTS["double q and a softmax"] = (
    "lake",
    """
import numpy as np

def softmax(values, temperature=1.0):
    z = np.exp((values - np.max(values)) / temperature)
    return z / np.sum(z)

class Agent:
    def __init__(self, settings):
        self.cfg = settings
        self.tables = [np.zeros((settings.states, 4)), np.zeros((settings.states, 4))]
        self.errors = []

    def q_values(self, state):
        return (self.tables[0][state] + self.tables[1][state]) / 2

    def choose(self, state):
        p = softmax(self.q_values(state), temperature=0.2)
        assert abs(p.sum() - 1) < 1e-9, "not a distribution"
        return self.cfg.rng.choice([0, 1, 2, 3], p=p)

    def learn(self, state, action, reward, next_state, done):
        a, b = self.tables if self.cfg.rng.random() < 0.5 else self.tables[::-1]
        target = reward
        if not done:
            target += self.cfg.discount_rate * b[next_state, a[next_state].argmax()]
        error = np.clip(target - a[state, action], -1, 1)
        a[state, action] += self.cfg.learning_rate * error
        self.errors.append(error ** 2)
        if len(self.errors) > 50:
            self.errors.pop(0)
            self.recent = np.mean(self.errors)
""",
)

STUDENTS["robot by min"] = (
    "cs200",
    """
from collections import defaultdict

class Robot:
    def __init__(self, settings):
        self.rate = settings.learning_rate
        self.pred = defaultdict(float)

    def prediction(self, cell):
        return self.pred[cell]

    def choose(self, here, neighbours):
        return min(neighbours, key=self.prediction)

    def learn(self, here, there):
        self.pred[here] = self.rate * (1 + self.pred[there]) + (1 - self.rate) * self.pred[here]
""",
)

STUDENTS["robot with a hash table"] = (
    "cs200",
    """
SIZE = 101

class Robot:
    def __init__(self, settings):
        self.settings = settings
        self.buckets = [[] for _ in range(SIZE)]
        self.came_from = None

    @staticmethod
    def key(cell):
        row, col = cell
        return 20 * row + col + 1

    def prediction(self, cell):
        k = self.key(cell)
        return next((value for key, value in self.buckets[k % SIZE] if key == k), 0)

    def choose(self, here, neighbours):
        options = [n for n in neighbours if n != self.came_from] or neighbours
        ranked = sorted(options, key=lambda n: (self.prediction(n), -n[0]))
        low = self.prediction(ranked[0])
        return self.settings.random.choice([n for n in ranked if self.prediction(n) <= low])

    def learn(self, here, there):
        alpha, k = self.settings.learning_rate, self.key(here)
        new = alpha * (1 + self.prediction(there)) + (1 - alpha) * self.prediction(here)
        bucket = self.buckets[k % SIZE]
        i = 0
        while i < len(bucket) and bucket[i][0] != k:
            i += 1
        if i == len(bucket):
            bucket.append((k, new))
        else:
            bucket[i] = (k, new)
        self.came_from = here
""",
)

STUDENTS["robot with an array"] = (
    "wide",
    """
import numpy as np

class Robot:
    def __init__(self, settings):
        self.settings = settings
        self.v = np.zeros((100, 100))

    def prediction(self, cell):
        return self.v[cell]

    def choose(self, here, neighbours):
        values = np.array([self.v[r, c] for r, c in neighbours])
        return neighbours[int(np.argmin(values))]

    def learn(self, here, there):
        self.v[here] += self.settings.learning_rate * (1 + self.v[there] - self.v[here])
""",
)

STUDENTS["brain with loops"] = (
    "safe",
    """
import math, random

class Brain:
    ACTIONS = list(range(7))

    def __init__(self, settings):
        self.eta, self.gamma, self.E = settings.learning_rate, settings.discount_rate, settings.exploitation_rate
        self.weights = [[0] * settings.inputs for _ in range(7)]
        self.age = 0

    def q_values(self, x):
        q = [0] * 7
        for u in self.ACTIONS:
            for i in range(len(x)):
                q[u] += self.weights[u][i] * x[i]
        return q

    def decide(self, x):
        q = self.q_values(x)
        top = max(q)
        odds = []
        for value in q:
            odds.append(math.e ** (self.E * self.age * (value - top)))
        dart = random.random() * sum(odds)
        for u, width in enumerate(odds):
            dart -= width
            if dart < 0:
                break
        return u

    def learn(self, last_x, last_u, reward, x):
        error = reward + self.gamma * max(self.q_values(x)) - self.q_values(last_x)[last_u]
        self.weights[last_u] = [w + self.eta * error * xi for w, xi in zip(self.weights[last_u], last_x)]
        self.age += 1
""",
)

STUDENTS["brain with a hidden layer and replay"] = (
    "safe",
    """
import numpy as np

class Brain:
    def __init__(self, settings):
        self.settings, rng = settings, settings.rng
        self.w1 = rng.normal(0, 0.3, (settings.inputs, 12))
        self.b1 = np.zeros(12)
        self.w2 = rng.normal(0, 0.1, (7, 12))
        self.memory = []

    def forward(self, x):
        h = np.tanh(np.asarray(x, dtype=float) @ self.w1 + self.b1)
        return h, np.dot(self.w2, h)

    def q_values(self, x):
        return self.forward(x)[1]

    def decide(self, x):
        noise = self.settings.rng.normal(0, 0.1, size=7)
        return (self.q_values(x) + noise).argmax()

    def learn(self, last_x, last_u, reward, x):
        self.memory.append((last_x, last_u, reward, x))
        self.memory = self.memory[-20:]
        for before, u, r, after in self.settings.random.sample(self.memory, min(2, len(self.memory))):
            h, q = self.forward(before)
            error = 0.01 * (r + self.settings.discount_rate * self.q_values(after).max() - q[u])
            back = error * self.w2[u] * (1 - h ** 2)
            self.w2[u] += error * h
            self.w1 += np.outer(before, back)
            self.b1 = self.b1 + back
""",
)
