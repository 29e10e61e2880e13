"""What the explorer holds, and how it changes. Nothing here knows of a widget."""
