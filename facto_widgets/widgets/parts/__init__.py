"""The explorer's controls, written as markup with handlers."""
