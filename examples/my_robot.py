"""The maze robot, as the exercise asks for it.

python main.py cs200 --learner examples/my_robot.py
python main.py grade examples/my_robot.py cs200
"""


class Robot:
    def __init__(self, settings):
        self.settings = settings  # learning_rate, and a seeded random number generator, `random`
        self.pred = {}  # (row, column): the predicted steps to the goal

    def prediction(self, cell):
        """A cell that the robot has never left predicts 0."""
        return self.pred.get(cell, 0.0)

    def choose(self, here, neighbours):
        """The open neighbours come in the order left, down, right, up. The first lowest wins."""
        best = neighbours[0]
        for cell in neighbours:
            if self.prediction(cell) < self.prediction(best):
                best = cell
        return best

    def learn(self, here, there):
        """The robot is about to step from `here` to `there`."""
        alpha = self.settings.learning_rate
        self.pred[here] = alpha * (1 + self.prediction(there)) + (1 - alpha) * self.prediction(here)
