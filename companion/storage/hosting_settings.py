"""How the box hosts: the settings file's [hosting] table."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

Output = Literal["tablet", "display", "speaker", "hdmi"]
Volume = Annotated[StrictInt, Field(ge=0, le=100)]


class Hosting(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    language: Annotated[str, Field(pattern="^[a-z]{2,3}(_[A-Z]{2})?$")] = "en"
    """One that the box lacks is English."""
    narrator: StrictBool = False
    output: Output | None = None
    """Where the voice and the sound play. With none: the speaker, or else the HDMI, or else the tablet."""
    sound: StrictBool = True
    """The beds and the effects."""
    volume: Volume = 80
    flash: StrictBool = False
    """Every screen flashes with each cue, as it does in a slot or for a deaf player."""

    @property
    def gain(self) -> float:
        """Squared, so that each step of the volume sounds alike."""
        return (self.volume / 100) ** 2
