"""Checks of a plugin's settings."""

import math


def check_bounds(settings: object, **bounds: tuple[float, float]) -> None:
    """Raise `ValueError` for a setting that is neither None nor within its (least, most)."""
    for name, (least, most) in bounds.items():
        if (value := getattr(settings, name)) is not None and not least <= value <= most:
            limits = f"at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
            raise ValueError(f"{name} must be {limits}")
