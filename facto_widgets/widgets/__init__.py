"""The explorer: one state, and the views and controls that observe it."""

from facto_widgets.widgets.restarting import check_loaded_libraries

check_loaded_libraries()
