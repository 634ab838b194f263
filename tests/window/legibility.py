"""What is wrong with the words on a screen."""

import itertools


def text_faults(app):
    """A line for each text of the last frame that is cut short, strays off its card, or overlaps another."""
    pen = app.screen.pen
    faults = [f"cut: {each.text!r}" for each in pen.written if each.is_cut]
    # Lines of a paragraph may touch, and so may the margins of neighbouring letters.
    inked = [(each.text, each.rect.inflate(-1, -2)) for each in pen.written if each.text.strip()]
    for text, rect in inked:
        if any(card.colliderect(rect) and not card.contains(rect) for card in pen.cards):
            faults.append(f"off its card: {text!r}")
    for (text, rect), (other_text, other_rect) in itertools.combinations(inked, 2):
        if rect.colliderect(other_rect):
            faults.append(f"overlap: {text!r} and {other_text!r}")
    return faults
