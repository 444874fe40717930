"""The questions that can be asked about the arms, one per module."""

from goodarms.questions.at_least import AtLeast
from goodarms.questions.base import Question
from goodarms.questions.classify import Classify
from goodarms.questions.find import Find, FindOne

QUESTIONS: dict[str, type[Question]] = {cls.name: cls for cls in (AtLeast, FindOne, Find, Classify)}

__all__ = ["QUESTIONS", "AtLeast", "Classify", "Find", "FindOne", "Question"]
