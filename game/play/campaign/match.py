"""A match in the window: the player's critter against the bundled rivals, or against friends' critters."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from pygame import FRect

from ... import folders
from ...lab import arena
from ...lab.arena import Entrant
from ...lab.campaign.measures import Verdict
from ...lab.campaign.referee import judge
from ...lab.campaign.solution import Solution
from ...lab.runs import Finish
from ...levels.critter_file import read_critter
from ...levels.files import new_file
from ...levels.loading import bundled, open_level
from ...render.campaign import level_screen, match
from ...render.campaign.level_screen import Message
from ...render.campaign.scores import Score
from ...render.critters import hex_board
from ...render.toolkit import widgets
from ...render.toolkit.actions import Action, Call, Command, Commands, Overlay, Slide
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Draw, Panel, Placed
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.critters.match import SIDES, STEPS, Heat
from ...sim.engine.background import machine_code_only
from ...sim.level import Level
from ..common.board import AnyRunBoard, Board
from ..common.scene import Playback, Scene
from ..common.session import LaunchOptions, LeftRun
from ..critters.world_session import WorldSession
from .own_critter import NURSERY, best_upbringing, raise_critter, save_for_a_friend
from .progress import Progress
from .scorecard import LevelOpener, Scorecard

SPEED = 15  # steps a second
ZOOM = 1.3  # 1 shows the whole meadow
RESULT_TITLE = f"Mean points in {arena.ROUNDS} heats"
SAVE_GIF = Overlay("gif", "g", "Save the heat as a GIF")


class OwnCritterCard(Scorecard):
    """The scorecard of a level about the player's critter, which it offers to save."""

    def __init__(self, board: AnyRunBoard, level: Level, progress: Progress, opener: LevelOpener) -> None:
        super().__init__(board.session, level, progress, opener)
        self.popups, self.worker = board.popups, board.worker

    def commands(self, as_built: Level) -> Commands:
        return super().commands(as_built) | {Command.SAVE: self.save_critter}

    def record(self, solution: Solution | None, verdict: Verdict) -> Message:
        result = super().record(solution, verdict)
        save = Button("Save critter", Command.SAVE, tip="Ctrl+S: your best critter, as a file to give to a friend")
        return result._replace(buttons=(*result.buttons, save)) if verdict.won else result

    def save_critter(self) -> None:
        if solution := best_upbringing(self.progress):
            save = partial(save_for_a_friend, solution)
            self.worker.do("Saving", save, lambda path: self.popups.say(f"Saved your best critter as {path}"))
        else:
            self.popups.say("You have not raised a critter yet.")


class MatchBoard(Board):
    GOES_UNDER_CARDS = True
    session: WorldSession

    @property
    def heat(self) -> Heat:
        return cast(Heat, self.session.run)

    @property
    def moment(self) -> object:
        return self.session.run.steps

    def follow(self, seconds: float) -> None:
        """Keep the first side's first living critter in view, from close enough for the meadow to fill the window."""
        alive = self.heat.world.bodies["alive"]
        if self.views and alive.any() and not self.camera.is_steered:
            view = self.views[0]
            point = hex_board.position_of(view, self.heat.world, int(alive.argmax()), self.session.clock.phase)
            self.camera.glide(view, point, view.cell_width / self.camera.zoom * ZOOM, seconds)

    def ground_state(self, view: View) -> tuple[object, object]:
        return None, self.moment if hex_board.is_far(view, self.heat.world) else None

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        hex_board.draw_ground(pen.surface, view, self.heat.world, self.heat.teams)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        match.draw_critters(pen, view, self.heat, self.session.clock.phase)


class Match(Scene[MatchBoard]):
    """Shows one heat, and then the result of them all."""

    IS_SCORED = True

    def __init__(self, card: OwnCritterCard, entrants: Sequence[Entrant], owners: Sequence[str]) -> None:
        """Play all the heats, which may compile. `owners` says whose each entrant is."""
        self.card, self.entrants, self.standings = card, entrants, arena.rank(entrants)
        self.results = [
            match.Side(entrant.name, f"{owner} ({entrant.learner})", standing.score, standing.margin)
            for entrant, owner, standing in zip(entrants, owners, self.standings, strict=True)
        ]
        self.board, self.seed = MatchBoard(hex_board.world_camera(*card.level.shape)), 0
        self.board.is_in_level, self._was_over = True, False
        self.nursery = Button("Raise yours", Call(card.opener.open, bundled()[NURSERY]), tip="Raise a better critter")
        self.new_heat()

    def _heat(self) -> Heat:
        return Heat([entrant.policy for entrant in self.entrants], self.seed)

    def new_heat(self) -> None:
        self.seed += 1
        heat, opened, options = self._heat(), self.card.session.opened, LaunchOptions()
        self.session = self.board.session = WorldSession(opened, options, LeftRun(heat, opened, options, heat.level, 0))
        self.session.finish, self.session.clock.speed = Finish(steps=STEPS), SPEED
        self.playback = Playback(self.session, self.card.popups)

    @property
    def is_over(self) -> bool:
        return self.run.steps >= STEPS

    def result(self) -> Message:
        ranked = sorted(zip(self.standings, self.results, strict=True), key=lambda pair: pair[0].rank)
        lines = [f"One heat can be luck, so they played {arena.ROUNDS} more. These are their mean points."]
        for place, (standing, side) in enumerate(ranked):
            is_close = place and standing.is_close_to(ranked[place - 1][0])
            remark = f", too close to call against {ranked[place - 1][1].name}" if is_close else ""
            lines.append(f"{standing.rank}.  {side.name}: {widgets.brief(side.points)}{remark}")
        title = "Too close to call" if ranked[0][0].is_close_to(ranked[1][0]) else f"{ranked[0][1].name} wins"
        buttons = Button("Save GIF", SAVE_GIF, tip="G"), Button("Another heat", Command.RESET, True, "R")
        return Message(title, "\n".join(lines), buttons)

    def save_gif(self) -> None:
        from ...render.toolkit.export import write_gif  # Pillow is slow to import

        def write() -> Path:
            with new_file(folders.user_data() / "screenshots", "match", ".gif") as path:
                write_gif(path, match.FILM_SIZE, match.film(self._heat(), RESULT_TITLE, self.results), match.FILM_RATE)
            return path

        self.card.worker.do("Saving the GIF", write, lambda path: self.card.popups.say(f"Saved the heat as {path}"))

    def play_or_pause(self) -> None:
        if self.is_over:
            self.new_heat()
        else:
            self.session.toggle_pause()

    def drag_timeline(self, share: float, _released: bool) -> None:
        self.session.seek(round(STEPS * share))

    def commands(self) -> Commands:
        own: Commands = {Command.PAUSE: self.play_or_pause, Command.RESET: self.new_heat, SAVE_GIF: self.save_gif}
        return self.board.commands() | self.playback.commands() | self.card.commands(self.card.level) | own

    def update(self, seconds: float, budget: float) -> None:
        self.card.message_seconds += seconds
        self.session.update(seconds, budget)
        self.board.follow(seconds)
        if self.is_over:
            self.session.clock.paused = True
            if not self._was_over:
                self.card.show(self.result())
        elif self.session.is_running:
            self.card.message = None
        self._was_over = self.is_over

    def close_something(self) -> None:
        self.card.message = None

    @property
    def is_working(self) -> bool:
        return self.session.is_running

    @property
    def default_action(self) -> Action | None:
        return self.card.default_action(self._main_button())

    @property
    def sound(self) -> tuple[str, object]:
        return self.card.sound("", self.seed)

    def _main_button(self) -> Button:
        label = "Pause" if not self.session.clock.paused else "Go on" if self.run.steps else "Start"
        return Button("Another heat" if self.is_over else label, Command.PAUSE, True, "Space")

    def score(self) -> Score:
        return Score({}, "The heat is over" if self.is_over else "One heat", self.run.steps / STEPS)

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        heat, steps, slide = self.board.heat, self.run.steps, Slide("rewind", self.drag_timeline)
        title, sides = "Points in this heat", match.in_heat(self.results, heat)
        if self.is_over:
            title, sides = RESULT_TITLE, self.results
        draw = Draw(match.draw_standings, title, heat, sides)
        status = f"Step {steps} of {STEPS}"
        timeline = level_screen.Timeline(steps, STEPS, status, self.session.is_running, (), slide, id, stretch=1)
        buttons = [self.nursery, Button("Save GIF", SAVE_GIF, tip="G"), self._main_button()]
        return self.card.lay_out(
            pen, body, self.score(), [Panel("standings", match.standings_height(sides), 0, draw)], buttons,
            Panel("timeline", 0, 0, Draw(level_screen.draw_timeline, timeline)),
        )  # fmt: skip


class FriendlyMatch(Match):
    """The player's critter against the latest files that were opened. It earns no stars."""

    def __init__(self, card: OwnCritterCard, earlier: object) -> None:
        """Add the card's file to the match. If the `earlier` scene is a friendly match too, its files stay."""
        guests = earlier.guests if isinstance(earlier, FriendlyMatch) else {}
        guests = {path: entrant for path, entrant in guests.items() if path != card.path}
        self.guests: dict[Path, Entrant] = guests | {card.path: Entrant.of(read_critter(card.path))}
        sides = [(entrant, path.name) for path, entrant in self.guests.items()]
        if solution := best_upbringing(card.progress):
            sides = [(Entrant.of(raise_critter(solution)), "Yours"), *sides[1 - SIDES :]]
        elif len(sides) == 1:
            sides.insert(0, (arena.rivals()[1], "Until you raise your own"))
        card.level = open_level("safe").level  # for the Sandbox button
        card.challenge = card.challenge.model_copy(update={"at_least": {}})
        card.has_stars = False
        super().__init__(card, *zip(*sides[-SIDES:], strict=True))


class TournamentLevel(Match):
    """The campaign's last level. Its solution is the one with which the player's critter was raised."""

    def __init__(self, card: OwnCritterCard, solution: Solution) -> None:
        self.solution = solution if solution.settings else best_upbringing(card.progress) or solution
        entrants = [Entrant.of(raise_critter(self.solution)), *arena.rivals()]
        with machine_code_only():
            self.verdict = judge(card.level, self.solution)
        super().__init__(card, entrants, ["Yours", *["Rival"] * len(arena.RIVALS)])
        self.session.clock.paused = True

    def result(self) -> Message:
        result = self.card.record(self.solution, self.verdict)
        buttons = [self.nursery._replace(lit=b.lit) if b.action is Command.RESET else b for b in result.buttons]
        return result._replace(text=f"{super().result().text}\n\n{result.text}", buttons=tuple(buttons))

    def score(self) -> Score:
        if self.is_over:
            return Score(self.verdict.measures, "", 1, has_won=self.verdict.won)
        ours, *theirs = self.board.heat.points().tolist()
        return Score({"rivals_beaten": sum(ours > points for points in theirs)}, "", 0)
