"""Pure game logic: state and a command in, a new state or a refusal out."""
