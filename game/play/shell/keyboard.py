"""Turns key presses into the names that shortcuts use, on any keyboard layout, and into typed text."""

import itertools
import string

import pygame

REPEAT_AFTER, REPEAT_EVERY = 0.35, 0.06
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
LAST_LATIN = "\u024f"
# What a US keyboard has in each place. Keyboards for other alphabets have these printed on them too.
US_KEYS = {pygame.KSCAN_A + place: letter for place, letter in enumerate(string.ascii_lowercase)} | {
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
}


def waiting_events() -> list[pygame.Event]:
    """Fetch the events, and give each key press the text that it typed.

    pygame loses that text when a key goes down twice in one frame.
    """
    events = pygame.event.get()
    for press, following in itertools.pairwise(events):
        if press.type == pygame.KEYDOWN and following.type == pygame.TEXTINPUT:
            press.unicode = following.text
    return events


def key_names(event: pygame.Event) -> list[str]:
    """Return the names that a key press may have, the likeliest first: the symbol typed, then the key's own."""
    typed, name = event.unicode.lower(), pygame.key.name(event.key)
    if not name or typed > LAST_LATIN:  # pygame has no names for the letters of other alphabets
        name = US_KEYS.get(event.scancode, name)
    if event.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE):
        # AltGr and Option type symbols. Windows reports AltGr as Ctrl+Alt. Alt+Tab is the desktop's.
        return [typed] if typed != name and not typed.isalpha() else []
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return [f"ctrl+shift+{name}", f"ctrl+{name}"] if event.mod & pygame.KMOD_SHIFT else [f"ctrl+{name}"]
    return [typed, name]


def is_enter(event: pygame.Event) -> bool:
    return event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)


def is_for_a_field(event: pygame.Event) -> bool:
    """Whether a text field should take the event. While there is one, only a few keys are shortcuts."""
    is_press = event.type == pygame.KEYDOWN and event.key not in (pygame.K_ESCAPE, pygame.K_F11, pygame.K_F12)
    return is_press or event.type == pygame.TEXTINPUT


def after_typing(text: str, event: pygame.Event) -> str | None:
    """Return a field's text after the event, or None if the event does not edit text."""
    if event.type == pygame.TEXTINPUT:
        text += event.text
    elif "ctrl+v" in key_names(event):
        text += pygame.scrap.get_text().strip()
    elif event.key == pygame.K_BACKSPACE:
        text = "" if "ctrl+backspace" in key_names(event) else text[:-1]
    else:
        return None
    return "".join(filter(str.isprintable, text))


class KeyRepeat:
    """Repeats a held key. pygame's own repeating would also repeat the keys that switch things on and off."""

    def __init__(self) -> None:
        self._held: pygame.Event | None = None
        self._wait = 0.0

    @property
    def is_holding(self) -> bool:
        return self._held is not None

    def hold(self, press: pygame.Event) -> None:
        if press is not self._held:
            self._held, self._wait = press, REPEAT_AFTER

    def notice(self, event: pygame.Event) -> None:
        """Stop repeating when the key is released, or another is pressed."""
        is_let_go = event.type == pygame.KEYUP and self._held and event.scancode == self._held.scancode
        if is_let_go or event.type in (pygame.KEYDOWN, pygame.WINDOWFOCUSLOST):
            self._held = None

    def due(self, seconds: float) -> pygame.Event | None:
        """Let time pass, and return the held key's press if it is due to repeat."""
        self._wait -= seconds
        if not self._held or self._wait > 0:
            return None
        self._wait = REPEAT_EVERY
        return self._held
