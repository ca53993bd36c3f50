"""The knight: one model, posed for each step and seen from eight sides."""

import numpy as np

from paint import GOLD, Colour, Field, Picture, mix, shade
from solids import Part, Points, capsule, ellipsoid, lathe, render, ring

STEEL: Colour = (172, 182, 198)
MAIL: Colour = (112, 118, 132)
LEATHER: Colour = (112, 74, 44)
CRIMSON: Colour = (192, 38, 46)
SHIELD_CENTRE = np.array([9.5, 30, 6.5])
# The shield is angled outwards, so that it reads from the side as well as the front.
SHIELD_AXES = np.array([[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]])


def helmet_paint(points: Points) -> Picture:
    x, y, z = points.T
    visor = (z > 1.2) & ((abs(y - 51.5) < 1) | (abs(x) < 0.9) & (y < 52) & (y > 47.5))
    return mix(mix(STEEL, GOLD, abs(y - 53.5) < 0.6), (18, 16, 24), visor)


def tabard_paint(points: Points) -> Picture:
    x, y, z = points.T
    cross = (z > 0) & (y > 31) & ((abs(x) < 1) | (abs(y - 38.5) < 1) & (abs(x) < 4))
    folds = 1 + 0.14 * np.sin(9 * np.arctan2(x, z)) * (y < 29)
    return shade(mix(CRIMSON, GOLD, cross | (y < 20.4)), folds)


def shield_outline(points: Points) -> Field:
    """The distance to a heater shape: a flat top, and two arcs that meet in a point."""
    x, y, _ = ((points - SHIELD_CENTRE) @ SHIELD_AXES).T
    return np.maximum(np.hypot(abs(x) + 10, np.minimum(y - 2, 0)) - 17, y - 8.5)


def shield(points: Points) -> Field:
    x, _, z = ((points - SHIELD_CENTRE) @ SHIELD_AXES).T
    curved_plate = abs(z + 0.035 * np.minimum(x * x, 64) - 1.5) - 0.9
    return 0.8 * np.maximum(shield_outline(points), curved_plate)


def shield_paint(points: Points) -> Picture:
    x, y, z = ((points - SHIELD_CENTRE) @ SHIELD_AXES).T
    face = mix((44, 82, 176), GOLD, abs(y + 0.9 * abs(x) - 2.5) < 1.8)
    return mix(mix(face, LEATHER, z + 0.035 * x * x < 1.2), GOLD, shield_outline(points) > -1.1)


def leg(side: int, phase: float) -> list[Part]:
    stride, lift = 7 * np.cos(phase), 4 * max(-np.sin(phase), 0)
    x = side * 3.7
    knee = np.array([x, 14 + 0.7 * lift, 0.65 * stride + lift + 0.6])
    ankle = np.array([x, 3.5 + lift, stride])
    return [
        Part(capsule((0.8 * x, 21, 0.2 * knee[2]), knee, 2.7), MAIL),
        Part(ellipsoid(knee + (0, 0, 0.8), 2.9), STEEL, 0.8),
        Part(capsule(knee, ankle, 2.7, 2.1), STEEL, 0.7),
        Part(ellipsoid(ankle + (0, -1.7, 1.6), (2.7, 2.3, 4.6)), LEATHER, 0.2),
    ]


def arm(side: int, hand: Points) -> list[Part]:
    shoulder, elbow = (side * 8.2, 42, 0), (side * 10, 34, hand[2] - 5.5)
    return [
        Part(ellipsoid(shoulder, (4.2, 3.5, 4.2)), STEEL, 0.9),
        Part(capsule(shoulder, elbow, 2.4), MAIL),
        Part(capsule(elbow, hand, 2.4, 1.9), STEEL, 0.7),
        Part(ellipsoid(hand, 2.2), LEATHER),
    ]


def knight(phase: float) -> list[Part]:
    """He faces +z, so the spear in his right hand is at -x."""
    grip = np.array([-12.5, 32, 5.5 + 2 * np.cos(phase)])
    shaft = np.array([-0.03, 1, 0.1])
    return [
        *leg(-1, phase + np.pi),
        *leg(1, phase),
        *arm(-1, grip),
        *arm(1, SHIELD_CENTRE - (1.2, 0, 1.6)),
        Part(ellipsoid((0, 37, 0), (7.6, 9.4, 5.6)), tabard_paint),
        Part(lathe({19: 8, 25: 6.8, 30: 5.2}), tabard_paint),
        Part(ring((0, 29.5, 0), 4.9, 1.3), LEATHER),
        Part(ellipsoid((0, 29.5, 5.8), 1.5), GOLD, 0.8),
        Part(ring((0, 45, 0), 3.2, 1.6), MAIL),
        Part(lathe({46: 4.6, 53: 4.9, 55.5: 3.9, 57.5: 1.4}), helmet_paint, 0.7),
        Part(capsule((0, 59, 0.5), (0, 59, -4), 1.7, 2.3), CRIMSON),
        Part(capsule((0, 59, -4), (0, 52, -8), 2.3, 1), CRIMSON),
        Part(shield, shield_paint, 0.3),
        Part(capsule(grip - 27 * shaft, grip + 22 * shaft, 0.9), (158, 112, 64)),
        Part(capsule(grip + 23 * shaft, grip + 30 * shaft, 2, 0.3), (216, 224, 236), 0.9),
    ]


def marching(zoom: int) -> Picture:
    poses = [knight(step * np.pi / 2) for step in range(4)]
    return np.vstack([
        np.hstack([render(pose, (64, 64), row * np.pi / 4, zoom=zoom) for pose in poses])
        for row in range(8)
    ])


def guard() -> Picture:
    return marching(1)


def sentry() -> Picture:
    """The guard, as fine as the walls."""
    return marching(2)
