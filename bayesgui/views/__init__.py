"""Widgets. They draw results and turn gestures into edits; they hold no maths and no state."""
