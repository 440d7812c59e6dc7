"""The base of test systems that need no model."""

from earmark import Recognizer
from earmark.recognition.settings import Settings


class FakeRecognizer(Recognizer):
    name, model, settings = "fake", "fake", Settings()
