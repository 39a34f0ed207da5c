"""A small window that a file can be dragged out of, as from a file manager. Run: drag_source.py FILE"""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

window = Gtk.Window(title="drag-source", default_width=100, default_height=100)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _window, _context, data, *_: data.set_uris([Path(sys.argv[1]).as_uri()]))
window.set_keep_above(True)
window.show_all()
Gtk.main()
