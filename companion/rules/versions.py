"""Versions for stored states, so that a saved game outlives a change to the code that saved it."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from pydantic import ValidationError, computed_field

from companion.rules.fields import Model
from companion.text.translation import gettext
from companion.text.validation import problems_in

Stored = dict[str, Any]
Migration = Callable[[Stored], None]
"""Changes a stored state, in place, into the next version's."""


class CannotOpen(Exception):
    """This version cannot use a saved state. The reason never quotes the state, which holds secrets."""


class Versioned(Model):
    migrations: ClassVar[tuple[Migration, ...]] = ()
    """Append one whenever a field is renamed, removed or changes its meaning. Never edit an old one."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state_version(self) -> int:
        return len(self.migrations) + 1

    @classmethod
    def load(cls, stored: Stored) -> Self:
        """Migrate a stored state and check it. One with no version is version 1."""
        version = stored.pop("state_version", 1)
        if version not in range(1, len(cls.migrations) + 2):
            raise CannotOpen(gettext("it was saved by a newer Table Companion"))
        try:
            for migrate in cls.migrations[version - 1 :]:
                migrate(stored)
            return cls.model_validate(stored)
        except ValidationError as error:
            field = problems_in(error)[0].field
            raise CannotOpen(
                gettext('its field "%(field)s" does not fit this version', field=field)
            ) from None
        except (LookupError, TypeError, ValueError, AttributeError):
            raise CannotOpen(
                gettext("it could not be migrated from version %(version)s", version=version)
            ) from None
