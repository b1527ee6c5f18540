"""What the lessons need beyond the package: checks of a student's answers, and a game."""

from ppdm.workbench.course.exercises import check
from ppdm.workbench.course.mystery import mystery

__all__ = ["check", "mystery"]
