"""A subtree as a browser lays it out. Text, Markdown and tables all read this one view."""
