"""Map the flat keys of an experiment to discriminated unions, such as `rewards` and `sigma` to GaussianKeys."""

from typing import Any, Literal, get_args, get_origin

from goodarms.experiments.config.field_types import Section, normalize_spelling


class KeyGroup:
    """The keys of a union of sections. The first key of each section is its discriminator."""

    def __init__(self, union: Any) -> None:
        self.sections: tuple[type[Section], ...] = get_args(union)
        # In reverse, so that the first section that declares a key owns it.
        self.owners = {key: section for section in self.sections[::-1] for key in section.model_fields}
        self.discriminators = list(dict.fromkeys(map(_get_discriminator, self.sections)))
        self.tags = [tag for section in self.sections for tag in _list_tags(section)]

    def pop_keys(self, experiment: dict[str, Any]) -> dict[str, Any]:
        """Remove this group's keys from `experiment`, and return those that are not null, with the tag normalized."""
        return {
            key: normalize_spelling(self.tags, value) if key in self.discriminators else value
            for key in list(experiment)
            if key in self.owners and (value := experiment.pop(key)) is not None
        }

    def describe_owner(self, key: str) -> str:
        """Describe what selects the section that has `key`, as in "rewards: gaussian" or "a family"."""
        discriminator, tags = _get_discriminator(self.owners[key]), _list_tags(self.owners[key])
        return f"{discriminator}: {' or '.join(tags)}" if tags else f"a {discriminator}"

    def describe_tag_error(self, keys: dict[str, Any]) -> str:
        """Explain why `keys` select no section."""
        *others, discriminator = self.discriminators
        if others:
            return f"give exactly one of {', '.join(others)} and {discriminator}"
        if discriminator in keys:
            return f"{discriminator} must be one of {', '.join(self.tags)}, got {keys[discriminator]!r}"
        if (key := next(iter(keys), None)) is None:
            return f"{discriminator} is missing"
        return f"{key} is valid only with {self.describe_owner(key)}, and the key {discriminator} is missing"


def _get_discriminator(section: type[Section]) -> str:
    return next(iter(section.model_fields))


def _list_tags(section: type[Section]) -> tuple[str, ...]:
    """Return the values of the discriminator that select `section`, or nothing if its presence does."""
    annotation = section.model_fields[_get_discriminator(section)].annotation
    return get_args(annotation) if get_origin(annotation) is Literal else ()
