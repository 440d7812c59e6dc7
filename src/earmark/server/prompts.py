"""The terms in a prompt, which OpenAI's users write as a list, as prose or as both."""

from earmark.vocabulary import Vocabulary


def terms_in_prompt(prompt: str) -> list[str]:
    return [*map(str, Vocabulary.parse(prompt, "prompt", is_prompt=True))]
